package bench

import (
	"context"
	"fmt"
	"time"

	"github.com/ulak-webhooks/ulak/internal/await"
)

// pollUntil asks done at each interval until it says yes or fails, or patience runs out.
func pollUntil(ctx context.Context, what string, interval, patience time.Duration, done func() (bool, error)) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for await.Sleep(ctx, interval) {
		if isDone, err := done(); isDone || err != nil {
			return err
		}
	}
	return fmt.Errorf("waiting for %s: %w", what, ctx.Err())
}
