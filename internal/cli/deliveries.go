package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

func newDeliveriesCommand() *cobra.Command {
	return family("deliveries", "Look up or follow deliveries", newDeliveriesListCommand, newDeliveryShowCommand())
}

func newDeliveriesListCommand() *cobra.Command {
	command, list := newListing("List a tenant's deliveries or, with no tenant named, all")
	following := command.Flags().BoolP("follow", "f", false, "list oldest first, then print each new or changed delivery until Ctrl-C")
	list.addFilter("status", &list.filter.status, "only those in this `status`: pending, scheduled, succeeded, failed or canceled",
		"pending", "scheduled", "succeeded", "failed", "canceled")
	list.addFilter("endpoint", &list.filter.endpointID, "only those to the endpoint with this `id`")
	list.addFilter("event", &list.filter.eventID, "only those of the event with this `id`")
	list.addEventFilters()
	overAPI(command, func(ctx context.Context, r remote, _ []string) error {
		query, queryErr := list.query()
		tenant, err := r.namedTenant()
		if err = cmp.Or(queryErr, err); err != nil {
			return err
		}
		if *following {
			return explainListError(tenant, follow(ctx, r.printer, tenant, query, int(*list.limit)))
		}
		deliveries := tenant.deliveries(ctx, query, list.most())
		return explainListError(tenant, printList(r.printer, list, deliveries, deliveryHeading, deliveryCells))
	})
	return command
}

var deliveryHeading = []string{"ID", "ACCEPTED", "TENANT", "TYPE", "ENDPOINT", "STATUS", "ATTEMPTS", "LAST ANSWER"}

func deliveryCells(d client.Delivery) []string {
	last := cmp.Or(answerTo(wire.OrZero(d.LastAttempt)), string(wire.OrZero(d.StatusReason)))
	status := string(d.Status)
	if due, scheduled := scheduledFor(d.Wait); scheduled {
		status = "scheduled for " + formatTime(due)
	}
	return []string{d.ID, formatTime(d.CreatedAt), d.TenantID, d.EventType, d.EndpointID, status, fmt.Sprint(d.AttemptCount), last}
}

// scheduledFor returns the time of a delivery that waits for its event to fall due.
func scheduledFor(waiting *client.Wait) (due time.Time, scheduled bool) {
	wait := wire.OrZero(waiting)
	return wire.OrZero(wait.Until), webhook.WaitReason(wait.Reason) == webhook.WaitScheduled
}

func answerTo(a client.Attempt) string {
	if a.StatusCode != nil {
		return fmt.Sprint(*a.StatusCode)
	}
	return string(wire.OrZero(a.Failure))
}

func newDeliveryShowCommand() *cobra.Command {
	command := &cobra.Command{Use: "show ID", Aliases: []string{"get"}, Short: "Show a delivery with its attempts"}
	return forOne(command, deliveryIDs, func(ctx context.Context, p *printer, tenant tenantAPI, id string) error {
		delivery, err := tenant.GetDelivery(ctx, id)
		if err != nil {
			return err
		}
		text := fieldsOf(delivery, "attempts", "lastAttempt", "wait", "remedies") + "\n" + sentence("%s", deliveryInWords(delivery))
		rows := [][]string{{"STARTED", "BY", "ANSWER", "TOOK", "ERROR", "RESPONSE"}}
		for _, a := range delivery.Attempts {
			by := "schedule"
			if a.Manual {
				by = "hand"
			}
			took := strconv.FormatInt(a.DurationMs, 10) + "ms"
			rows = append(rows, []string{formatTime(a.StartedAt), by, answerTo(a), took, wire.OrZero(a.Error), excerpt(a.Response)})
		}
		if len(rows) > 1 {
			text += "\n" + table(rows...)
		}
		return p.result(delivery, text)
	})
}

func excerpt(text string) string {
	const longest = 120
	if letters := []rune(text); len(letters) > longest {
		return string(letters[:longest]) + "…"
	}
	return text
}
