package receiver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const (
	defaultBatchSize = 10
	pollWait         = 25 * time.Second // below the idle timeout of most proxies
	callTimeout      = 30 * time.Second
	shortestBackoff  = 250 * time.Millisecond
	longestBackoff   = 30 * time.Second
)

// PullConfig says which pull endpoint to poll. The first four fields are required.
type PullConfig struct {
	// URL is where Ulak is, such as "https://hooks.example.com".
	URL        string
	TenantID   string
	EndpointID string
	// Token needs the permission webhooks:poll.
	Token string

	// BatchSize is how many events a poll takes at most. The default is 10.
	BatchSize int
	// Visibility is the time for handling a whole batch, after which the rest of it is handed out again. The default
	// is the endpoint's timeout.
	Visibility time.Duration
	// Client is http.DefaultClient by default. Its timeout, if any, must be above 25 seconds.
	Client *http.Client
}

// Pull polls an endpoint and gives each verified event to handle, one at a time. It acknowledges those that handle
// accepts, and the others come again. For more consumers, call it in more goroutines or processes.
//
// It outlasts outages, and returns nil when ctx ends. It returns an error for what only a change of settings can mend,
// such as a revoked token or [ErrMismatch], since going on would spend the attempts of every event.
func (r *Receiver) Pull(ctx context.Context, config PullConfig, handle HandlerFunc) error {
	endpoint, err := newPullEndpoint(config)
	if err != nil {
		return fmt.Errorf("receiver: %w", err)
	}
	for backoff := shortestBackoff; ; {
		err := r.pullBatch(ctx, endpoint, handle)
		if _, lasting := errors.AsType[lastingError](err); lasting {
			return fmt.Errorf("receiver: %w", err)
		}
		if ctx.Err() != nil {
			return nil
		}
		if err == nil {
			backoff = shortestBackoff
			continue
		}
		r.log.WarnContext(ctx, "cannot pull webhooks; trying again", "error", err)
		select {
		case <-time.After(backoff/2 + rand.N(backoff/2)):
		case <-ctx.Done():
		}
		backoff = min(2*backoff, longestBackoff)
	}
}

// lastingError is one that another try would meet again.
type lastingError struct{ error }

func (e lastingError) Unwrap() error { return e.error }

func (r *Receiver) pullBatch(ctx context.Context, endpoint pullEndpoint, handle HandlerFunc) error {
	deliveries, err := endpoint.poll(ctx)
	if err != nil {
		return err
	}
	// All are verified before any is handled, or slow work would make the later ones stale.
	events := map[string]Event{}
	unaddressed := r.At("") // a pull endpoint has no URL to sign
	for _, delivery := range deliveries {
		header := http.Header{}
		for name, value := range delivery.Headers {
			header.Set(name, value)
		}
		switch event, err := unaddressed.Verify(header, []byte(delivery.Body)); {
		case err == nil:
			events[delivery.DeliveryID] = event
		case errors.Is(err, ErrBodyTooLarge), errors.Is(err, ErrStaleTimestamp):
			r.log.WarnContext(ctx, "a webhook was refused", "delivery", delivery.DeliveryID, "reason", err)
		default:
			return lastingError{fmt.Errorf("delivery %q: %w", delivery.DeliveryID, err)}
		}
	}
	for _, delivery := range deliveries {
		event, verified := events[delivery.DeliveryID]
		if verified && ctx.Err() == nil && r.handle(ctx, handle, event) == nil {
			if err := endpoint.acknowledge(context.WithoutCancel(ctx), delivery.DeliveryID); err != nil {
				return err
			}
		}
	}
	return nil
}

type pullEndpoint struct {
	pollURL, ackURL, token string
	client                 *http.Client
}

type pulledDelivery struct {
	DeliveryID string            `json:"deliveryId"`
	Headers    map[string]string `json:"headers"`
	Body       string            `json:"body"`
}

func newPullEndpoint(config PullConfig) (pullEndpoint, error) {
	base, err := url.Parse(strings.TrimSpace(config.URL))
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" || base.RawQuery != "" || base.Fragment != "" {
		return pullEndpoint{}, errors.New("URL must be where Ulak is, such as https://hooks.example.com")
	}
	tenantID, endpointID, token := strings.TrimSpace(config.TenantID), strings.TrimSpace(config.EndpointID), strings.TrimSpace(config.Token)
	if err := cmp.Or(webhook.CheckTenantID(tenantID), webhook.CheckID("EndpointID", endpointID)); err != nil {
		return pullEndpoint{}, err
	}
	if token == "" || strings.ContainsFunc(token, unicode.IsControl) {
		return pullEndpoint{}, errors.New("give a Token with the permission webhooks:poll, on one line")
	}
	if config.BatchSize < 0 || config.Visibility < 0 {
		return pullEndpoint{}, errors.New("BatchSize and Visibility cannot be negative; leave them zero for the defaults")
	}
	query := fmt.Sprintf("?wait=%s&limit=%d", pollWait, cmp.Or(config.BatchSize, defaultBatchSize))
	if config.Visibility > 0 {
		query += fmt.Sprintf("&visibility=%dms", max(config.Visibility.Milliseconds(), 1))
	}
	path := base.JoinPath("api/v1/tenants", tenantID, "endpoints", endpointID).String()
	return pullEndpoint{
		pollURL: path + "/poll" + query, ackURL: path + "/ack", token: token, client: cmp.Or(config.Client, http.DefaultClient),
	}, nil
}

func (e pullEndpoint) poll(ctx context.Context) ([]pulledDelivery, error) {
	text, err := e.call(ctx, pollWait+callTimeout, http.MethodGet, e.pollURL, nil)
	if err != nil {
		return nil, fmt.Errorf("poll: %w", err)
	}
	var answer struct {
		Data []pulledDelivery `json:"data"`
	}
	if err := json.Unmarshal(text, &answer); err != nil || answer.Data == nil {
		return nil, errors.New("poll: the answer is not Ulak's; check URL")
	}
	return answer.Data, nil
}

func (e pullEndpoint) acknowledge(ctx context.Context, deliveryID string) error {
	body, err := json.Marshal(map[string][]string{"deliveryIds": {deliveryID}})
	if err == nil {
		_, err = e.call(ctx, callTimeout, http.MethodPost, e.ackURL, body)
	}
	if err != nil {
		return fmt.Errorf("acknowledge: %w", err)
	}
	return nil
}

func (e pullEndpoint) call(ctx context.Context, timeout time.Duration, method, target string, body []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, target, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+e.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := e.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	status := response.StatusCode
	if status/100 == 2 {
		return io.ReadAll(response.Body)
	}
	var problem struct {
		Detail string `json:"detail"`
	}
	_ = json.NewDecoder(io.LimitReader(response.Body, 64<<10)).Decode(&problem) // a proxy's answer has no detail
	err = fmt.Errorf("status %d: %s", status, cmp.Or(problem.Detail, http.StatusText(status)))
	if status/100 == 4 && status != http.StatusRequestTimeout && status != http.StatusTooManyRequests {
		return nil, lastingError{err}
	}
	return nil, err
}
