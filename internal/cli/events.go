package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

func newEventsCommand() *cobra.Command {
	return family("events", "Look up a tenant's events", newEventsListCommand, newEventShowCommand(), newEventEraseCommand())
}

func newEventsListCommand() *cobra.Command {
	command, list := newListing("List a tenant's events")
	list.addEventFilters()
	list.addFilter("search", &list.filter.search,
		"only events with this `text` as an id, key or tag, or in their data; with no tenant named, in all")
	scheduled := command.Flags().Bool("scheduled", false, "only events that wait for their deliverAt")
	overAPI(command, func(ctx context.Context, r remote, _ []string) error {
		query, err := list.query()
		if err != nil {
			return err
		}
		if *scheduled {
			query.scheduled = scheduled
		}
		if query.search != "" {
			return searchEvents(ctx, r, list, query)
		}
		tenant, err := r.tenant(ctx)
		if err != nil {
			return err
		}
		heading := []string{"ID", "ACCEPTED", "TYPE", "TAGS"}
		return printList(r.printer, list, tenant.events(ctx, query, list.most()), heading, func(e client.Event) []string {
			return []string{e.ID, formatTime(e.CreatedAt), typeWithState(e), strings.Join(e.Tags, ",")}
		})
	})
	return command
}

func newEventShowCommand() *cobra.Command {
	command := &cobra.Command{Use: "show ID", Aliases: []string{"get"}, Short: "Show an event, and what became of it at each endpoint"}
	return forOne(command, eventIDs, func(ctx context.Context, p *printer, tenant tenantAPI, id string) error {
		event, err := tenant.GetEvent(ctx, id)
		if err != nil {
			return err
		}
		text := fieldsOf(event, "data", "endpoints")
		if len(event.Data) > 0 {
			text += "\n" + plainLines(string(event.Data)) + "\n"
		}
		rows := [][]string{{"ENDPOINT", "STATUS", "DELIVERY"}}
		for _, result := range event.Endpoints {
			status := string(result.Status)
			if due, scheduled := scheduledFor(result.Wait); scheduled {
				status = "scheduled for " + formatTime(due)
			}
			if result.FilterFailed {
				status += ", after an error in the filter"
			}
			status = withReason(status, string(wire.OrZero(result.Reason)))
			rows = append(rows, []string{result.EndpointID, status, wire.OrZero(result.DeliveryID)})
		}
		if len(rows) > 1 {
			text += "\n" + table(rows...)
		}
		return p.result(event, text)
	})
}
