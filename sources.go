package ulak

import (
	"context"
	"errors"
	"fmt"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/source"
	"github.com/ulak-webhooks/ulak/internal/source/nats"
	"github.com/ulak-webhooks/ulak/internal/source/outbox"
)

// sources are the places from which a node fetches events.
type sources struct {
	all      []source.Source
	outboxes []*outbox.Outbox
	feeds    []*source.Feed
}

func (c NATSConfig) isSet() bool { return c != NATSConfig{Consumer: c.Consumer} }

func (c Config) sourceFaults() (faults []error) {
	taken := map[string]bool{"outbox": true, "nats": c.NATS.isSet()}
	for i, broker := range c.Sources {
		switch {
		case broker == nil || broker.Name() == "":
			faults = append(faults, fmt.Errorf("ulak: Sources[%d] is nil or has no name", i))
		case taken[broker.Name()]:
			faults = append(faults, fmt.Errorf("ulak: Sources[%d] is named %q, as another source is", i, broker.Name()))
		default:
			taken[broker.Name()] = true
			faults = append(faults, broker.Check())
		}
	}
	return faults
}

// addConfigured adds those that are apart from the store. One that is down does not keep the node from starting.
func (s *sources) addConfigured(ctx context.Context, config Config) error {
	if config.NATS.isSet() {
		stream, err := nats.New(nats.Options(config.NATS), config.Logger)
		if err != nil {
			return err
		}
		s.all = append(s.all, stream)
		s.feeds = append(s.feeds, stream.Feed)
	}
	for _, broker := range config.Sources {
		if broker == nil { // sourceFaults reports it
			continue
		}
		feed := source.NewFeed(broker, config.Logger)
		s.all = append(s.all, feed)
		s.feeds = append(s.feeds, feed)
	}
	if config.OutboxURL == "" || config.OutboxURL == config.DatabaseURL {
		return nil
	}
	box, err := s.addOutbox("outbox-url", config.OutboxURL, config)
	if err != nil {
		return err
	}
	switch err := box.Check(ctx); {
	case errors.Is(err, outbox.ErrOutdated):
		return fmt.Errorf("outbox-url: %w; run `ulak outbox install`", err)
	case err != nil && !outbox.IsOutage(err):
		return fmt.Errorf("outbox-url: %w", err)
	}
	return nil
}

// addStoreOutbox adds the outbox that a PostgreSQL store comes with.
func (s *sources) addStoreOutbox(ctx context.Context, config Config) error {
	if config.DatabaseURL == "" {
		return nil
	}
	box, err := s.addOutbox("database-url", config.DatabaseURL, config)
	if err != nil {
		return err
	}
	prepare := box.Install
	if config.NoMigrate {
		prepare = box.Check
	}
	switch err := prepare(ctx); {
	case errors.Is(err, outbox.ErrOutdated):
		return fmt.Errorf("database-url: %w; run `ulak migrate`", err)
	case err != nil:
		return fmt.Errorf("database-url: %w", err)
	}
	return nil
}

func (s *sources) addOutbox(setting, url string, config Config) (*outbox.Outbox, error) {
	box, err := outbox.New(url, config.Limits.forCallers(), config.Logger.With("source", "outbox", "of", setting))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", setting, err)
	}
	s.all = append(s.all, box)
	s.outboxes = append(s.outboxes, box)
	return box, nil
}

func (s *sources) forOperators() (outboxes []service.Outbox) {
	for _, box := range s.outboxes {
		outboxes = append(outboxes, box)
	}
	return outboxes
}

func (s *sources) close() {
	for _, box := range s.outboxes {
		box.Close()
	}
}
