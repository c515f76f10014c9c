package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func newEventEraseCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "erase {ID | --tag TAG}", Short: "Remove events' data and responses for good, and cancel their pending deliveries",
		Args: arguments(0, 1),
	}
	tag := command.Flags().StringArray("tag", nil, "erase every event that has this `tag`, and wait until that is done")
	r := overAPI(command, func(ctx context.Context, r remote, args []string) error {
		if len(args)+len(*tag) != 1 {
			return badInput("give either one event's id or one --tag")
		}
		tenant, err := r.tenant(ctx)
		if err != nil {
			return err
		}
		if len(args) == 0 {
			return eraseTag(ctx, r.printer, tenant, (*tag)[0])
		}
		id := strings.TrimSpace(args[0])
		if err := tenant.EraseEvent(ctx, id); err != nil {
			return err
		}
		return r.result(encoded{erasure{1, true}}, sentence("Event %s is erased.", id))
	})
	command.ValidArgsFunction = r.completeIDs(eventIDs)
	return command
}

type erasure struct {
	EventCount int  `json:"eventCount"`
	Done       bool `json:"done"`
}

func eraseTag(ctx context.Context, p *printer, tenant tenantAPI, tag string) error {
	for first := true; ; first = false {
		// The server waits a while before it answers, so this needs no pause.
		answer, err := tenant.EraseEvents(ctx, &client.EraseEventsParams{Tag: tag})
		state := erasure{int(answer.EventCount), answer.Done}
		switch {
		case err != nil:
			return err
		case state.EventCount == 0:
			return p.result(encoded{state}, sentence("No event of %s has the tag %s; nothing was erased.", tenant.ID, tag))
		case state.Done:
			return p.result(encoded{state}, sentence("%s erased.", webhook.Counted(state.EventCount, "event is", "events are")))
		case first:
			p.remark("Erasing %d events. The server goes on if you stop waiting.", state.EventCount)
		}
	}
}
