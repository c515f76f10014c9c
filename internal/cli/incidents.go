package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

func newIncidentsCommand() *cobra.Command {
	command, list := newListing("List failing endpoints of all tenants by host and cause")
	command.Use = "incidents"
	command.Aliases = nil
	command.Flags().Lookup("limit").Usage = "the most rows to show, largest first; 0 is all"
	overAPI(command, func(ctx context.Context, r remote, _ []string) error {
		api, err := r.client()
		if err != nil {
			return err
		}
		rows := firstRows(list.most(), api.ListIncidents(ctx, &client.ListIncidentsParams{Limit: pageSize(list.most())}))
		heading := []string{"HOST", "CAUSE", "SINCE", "ENDPOINTS", "STOPPED", "TENANTS", "PENDING", "DEAD LETTERS"}
		return printList(r.printer, list, rows, heading, incidentCells)
	})
	return command
}

func incidentCells(i client.Incident) []string {
	cause := string(wire.OrZero(i.Cause))
	if i.StatusCode != nil {
		cause += fmt.Sprint(" ", *i.StatusCode)
	}
	place := wire.OrZero(i.Host)
	if place == "" || webhook.EndpointKind(i.Kind).IsDestination() {
		place = strings.TrimSpace(place + " (" + i.Kind + ")")
	}
	return []string{
		place, cause, formatTime(i.Since), fmt.Sprint(i.EndpointCount), fmt.Sprint(i.StoppedCount),
		fmt.Sprint(i.TenantCount), fmt.Sprint(i.PendingCount), fmt.Sprint(i.DeadLetterCount),
	}
}
