package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

// askEvery is the wait between looks at work that a command is waiting for.
const askEvery = 200 * time.Millisecond

func newRetryCommand() *cobra.Command {
	command := &cobra.Command{Use: "retry DELIVERY...", Short: "Make one extra attempt of each delivery", Args: arguments(1, math.MaxInt)}
	waiting := command.Flags().Bool("wait", false, "wait for each attempt, and exit 1 if one fails")
	r := overAPI(command, func(ctx context.Context, r remote, args []string) error {
		tenant, err := r.tenant(ctx)
		if err != nil {
			return err
		}
		var failures []error
		for _, id := range words(args...) {
			err := retry(ctx, r.printer, tenant, id, *waiting)
			if err == nil {
				continue
			}
			failures = append(failures, fmt.Errorf("%s: %w", id, err))
			if client.IsTemporary(err) || exitStatus(err) == exitDenied || ctx.Err() != nil {
				return errors.Join(append(failures, errors.New("no delivery after that one was retried"))...)
			}
		}
		return errors.Join(failures...)
	})
	command.ValidArgsFunction = r.completeIDs(deliveryIDs)
	return command
}

func retry(ctx context.Context, p *printer, tenant tenantAPI, id string, waiting bool) error {
	before, err := tenant.RetryDelivery(ctx, id)
	if err != nil {
		return err
	}
	if !waiting {
		return p.result(before, sentence("Delivery %s gets one more attempt.", before.ID))
	}
	for {
		delivery, err := tenant.GetDelivery(ctx, id)
		if err != nil {
			return err
		}
		for _, attempt := range delivery.Attempts {
			if !attempt.Manual || !attempt.StartedAt.After(wire.OrZero(before.LastAttempt).StartedAt) {
				continue
			}
			err := p.result(delivery, sentence("Delivery %s got %s; its status is %s.", id, answerTo(attempt), delivery.Status))
			if err != nil || attempt.Failure == nil {
				return err
			}
			return fmt.Errorf("the attempt failed: %s", plain(wire.OrZero(attempt.Error)))
		}
		if delivery.Status == "canceled" {
			return errors.New("it was canceled before the attempt")
		}
		if err := sleep(ctx, askEvery); err != nil {
			return err
		}
	}
}
