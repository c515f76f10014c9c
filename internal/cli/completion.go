package cli

import (
	"context"
	"iter"
	"time"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/client"
)

const (
	completionPatience = 2 * time.Second
	mostCompletions    = 250
)

// idSource lists the ids that a shell can offer, each with a description.
type idSource func(context.Context, *connection) []cobra.Completion

func (c *connection) completeIDs(source idSource) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if source == nil || len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		ctx, cancel := context.WithTimeout(command.Context(), completionPatience)
		defer cancel()
		return source(ctx, c), cobra.ShellCompDirectiveNoFileComp
	}
}

// idsOf gives what it has after an error, for which a shell has no place.
func idsOf[Row any](rows iter.Seq2[Row, error], describe func(Row) (id, description string)) (ids []cobra.Completion) {
	for row, err := range rows {
		if err == nil {
			id, description := describe(row)
			ids = append(ids, cobra.CompletionWithDesc(plain(id), plain(description)))
		}
	}
	return ids
}

type lister[Row any] func(tenantAPI, context.Context, listFilter, int) iter.Seq2[Row, error]

func tenantIDsOf[Row any](list lister[Row], describe func(Row) (id, description string)) idSource {
	return func(ctx context.Context, c *connection) []cobra.Completion {
		tenant, err := c.tenant(ctx)
		if err != nil {
			return nil
		}
		return idsOf(list(tenant, ctx, listFilter{}, mostCompletions), describe)
	}
}

var (
	endpointIDs = tenantIDsOf(tenantAPI.endpoints, func(e client.Endpoint) (string, string) { return e.ID, e.URL + e.Address })
	eventIDs    = tenantIDsOf(tenantAPI.events, func(e client.Event) (string, string) { return e.ID, e.Type })
	deliveryIDs = tenantIDsOf(tenantAPI.deliveries, func(d client.Delivery) (string, string) {
		return d.ID, d.EventType + ", " + string(d.Status)
	})
)

func keyIDs(ctx context.Context, c *connection) []cobra.Completion {
	api, err := c.client()
	if err != nil {
		return nil
	}
	return idsOf(apiKeys(ctx, api, mostCompletions), func(k client.APIKey) (string, string) { return k.ID, k.Name })
}

// suggest has a shell offer the choices for a flag, and no files.
func suggest(command *cobra.Command, flag string, choices ...string) {
	// It fails only for a flag that is not there.
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}
