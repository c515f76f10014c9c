package client

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// Pulled is a delivery that a poll has taken: the request that a push would have made.
type Pulled struct {
	DeliveryID, EventID, EventType string
	Headers                        map[string]string
	Body                           string
}

// Poll takes up to limit deliveries of a pull endpoint, waiting if none is due.
func (t Tenant) Poll(ctx context.Context, endpointID string, limit int, wait time.Duration) ([]Pulled, error) {
	query := url.Values{"limit": {strconv.Itoa(limit)}, "wait": {wait.String()}}
	answer, err := Call[struct{ Data []Pulled }](ctx, t.Client, http.MethodGet, t.Path("endpoints", endpointID, "poll")+"?"+query.Encode(), nil)
	return answer.Data, err
}

// Acknowledge confirms that pulled deliveries have been handled. Repeating it is harmless.
func (t Tenant) Acknowledge(ctx context.Context, endpointID string, deliveryIDs ...string) error {
	_, err := Call[struct{}](ctx, t.Client, http.MethodPost, t.Path("endpoints", endpointID, "ack"), map[string][]string{"deliveryIds": deliveryIDs})
	return err
}
