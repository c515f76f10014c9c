package service

import (
	"context"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// publishTraced stores the publications, with a span for each if tracing is on.
func (s *Service) publishTraced(ctx context.Context, publications []Publication) ([]webhook.Receipt, error) {
	if s.tracer == nil {
		return s.store.Publish(ctx, publications)
	}
	ends := make([]func(webhook.Receipt, error), len(publications))
	for i := range publications {
		ends[i] = s.tracer.StartPublish(ctx, &publications[i].Event)
	}
	receipts, err := s.store.Publish(ctx, publications)
	for i, end := range ends {
		if err != nil {
			end(webhook.Receipt{}, err)
		} else {
			end(receipts[i], nil)
		}
	}
	return receipts, err
}

// publishEventTraced is publishTraced for a caller that needs the stored event.
func (s *Service) publishEventTraced(ctx context.Context, publication Publication) (*webhook.Event, error) {
	end := s.tracer.StartPublish(ctx, &publication.Event)
	event, err := s.store.PublishEvent(ctx, publication)
	if err != nil {
		end(webhook.Receipt{}, err)
		return nil, err
	}
	end(webhook.Receipt{EventID: event.ID}, nil)
	return event, nil
}
