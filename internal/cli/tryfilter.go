package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

func newTryFilterCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "try-filter EXPRESSION", Short: "Show what a filter makes of a tenant's latest events", Args: arguments(1, 1),
		Example: `  ulak endpoints try-filter 'data.total > 100' --tenant acme`,
	}
	eventType := command.Flags().String("type", "", "only events of this `type`")
	overAPI(command, func(ctx context.Context, r remote, args []string) error {
		tenant, err := r.tenant(ctx)
		if err != nil {
			return err
		}
		trials, err := tenant.TryFilter(ctx, client.FilterTrialInput{Filter: args[0], Type: *eventType})
		if err != nil {
			return err
		}
		if len(trials.Data) == 0 {
			return r.result(trials, sentence("The filter is valid, but there are no events to try it on."))
		}
		rows := [][]string{{"EVENT", "TYPE", "RESULT", "ERROR"}}
		for _, trial := range trials.Data {
			result := "skipped"
			if trial.Delivered {
				result = "delivered"
			}
			rows = append(rows, []string{trial.EventID, trial.Type, result, wire.OrZero(trial.Error)})
		}
		return r.result(trials, table(rows...))
	})
	return command
}
