package admin

import (
	"context"
	"log/slog"
	"time"

	"github.com/ulak-webhooks/ulak/internal/source/nats"
	"github.com/ulak-webhooks/ulak/source"
)

// checkSources signs in to each broker, and takes no message. It leaves out those whose settings ulak.Check has reported.
func (c *checkup) checkSources(ctx context.Context) {
	quiet := slog.New(slog.DiscardHandler)
	if stream, err := nats.New(nats.Options(c.NATS), quiet); err == nil {
		c.checkSource(ctx, stream.Name(), stream.Look)
	}
	for _, broker := range c.Sources {
		if broker.Check() == nil {
			c.checkSource(ctx, broker.Name(), func(ctx context.Context) error { return lookAt(ctx, broker, quiet) })
		}
	}
}

func (c *checkup) checkSource(ctx context.Context, name string, look func(context.Context) error) {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	if err := look(ctx); err != nil {
		c.noteError(name, err, "check the "+name+" settings, and that the broker is up; events wait there meanwhile")
	} else {
		c.note(name, Fine, "", "the broker accepts these settings")
	}
}

func lookAt(ctx context.Context, broker source.Broker, log *slog.Logger) error {
	conn, err := broker.Connect(ctx, log)
	if err != nil {
		return err
	}
	defer conn.Close(ctx, nil)
	_, err = conn.Backlog(ctx)
	return err
}
