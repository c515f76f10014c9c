package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

func newSetAsideCommand() *cobra.Command {
	show := forSetAsideRow("show ID", "Show a row with its data",
		func(ctx context.Context, p *printer, api *client.Client, id string) error {
			row, err := api.GetSetAsideRow(ctx, id)
			if err != nil {
				return err
			}
			return p.result(row, fieldsOf(row))
		})
	retry := forSetAsideRow("retry ID", "Offer a row again", func(ctx context.Context, p *printer, api *client.Client, id string) error {
		row, err := api.RetrySetAsideRow(ctx, id)
		if err != nil {
			return err
		}
		return p.result(row, sentence("Row %s is offered again. If it is refused, it returns to the list.", id))
	})
	discard := forSetAsideRow("discard ID", "Delete a row", func(ctx context.Context, p *printer, api *client.Client, id string) error {
		err := api.DeleteSetAsideRow(ctx, id)
		if err == nil {
			p.remark("Row %s is deleted.", id)
		}
		return err
	})
	show.Aliases = []string{"get"}
	discard.Aliases = []string{"delete", "rm"}
	return family("set-aside", "Manage what outboxes and brokers gave that could not become events",
		newSetAsideListCommand, show, retry, discard)
}

func newSetAsideListCommand() *cobra.Command {
	command, list := newListing("List the rows of all tenants or, with one named, its own")
	overAPI(command, func(ctx context.Context, r remote, _ []string) error {
		tenant, err := r.namedTenant()
		if err != nil {
			return err
		}
		filter := &client.ListSetAsideRowsParams{TenantID: wire.OrNil(tenant.ID), Limit: pageSize(list.most())}
		rows := firstRows(list.most(), tenant.ListSetAsideRows(ctx, filter))
		heading := []string{"ID", "SET ASIDE", "SOURCE", "TENANT", "EVENT", "TYPE", "REASON"}
		return printList(r.printer, list, rows, heading, func(row client.SetAsideRow) []string {
			return []string{row.ID, formatTime(row.SetAsideAt), string(row.Source), row.TenantID, row.EventID, row.Type, row.Reason}
		})
	})
	return command
}

func forSetAsideRow(use, short string, run func(ctx context.Context, p *printer, api *client.Client, id string) error) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: arguments(1, 1)}
	overAPI(command, func(ctx context.Context, r remote, args []string) error {
		api, err := r.client()
		if err != nil {
			return err
		}
		return run(ctx, r.printer, api, strings.TrimSpace(args[0]))
	})
	return command
}
