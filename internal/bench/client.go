package bench

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const clients = 64

// client is the load generator. It spreads its calls over the nodes.
type client struct {
	http      *http.Client
	urls      []string
	calls     atomic.Uint64
	impatient bool // being asked to slow down is an error
}

func newClient() *client {
	return &client{http: &http.Client{
		Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: clients, DisableCompression: true},
	}}
}

// call writes a successful answer to out. It waits and tries again when asked to slow down.
func (c *client) call(ctx context.Context, method, path string, body []byte, key string, out io.Writer) error {
	return c.callUnder(ctx, "/api/v1", method, path, body, key, out)
}

func (c *client) callUnder(ctx context.Context, root, method, path string, body []byte, key string, out io.Writer) error {
	for {
		request, err := http.NewRequestWithContext(ctx, method, c.urls[c.calls.Add(1)%uint64(len(c.urls))]+root+path, bytes.NewReader(body))
		if err != nil {
			return err
		}
		request.Header = http.Header{"Authorization": {"Bearer " + adminKey}, "Content-Type": {"application/json"}}
		if key != "" {
			request.Header.Set("Idempotency-Key", key)
		}
		response, err := c.http.Do(request)
		if err != nil {
			return err
		}
		var refusal strings.Builder
		if response.StatusCode < http.StatusMultipleChoices {
			_, err = io.Copy(out, response.Body)
		} else {
			_, err = io.Copy(&refusal, response.Body)
		}
		_ = response.Body.Close()
		switch {
		case err != nil || response.StatusCode < http.StatusMultipleChoices:
			return err
		case response.StatusCode != http.StatusTooManyRequests || c.impatient:
			return fmt.Errorf("%s %s: %s %s", method, path, response.Status, refusal.String())
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// each shares the numbers below n among the clients.
func each(ctx context.Context, n int, do func(ctx context.Context, i int) error) error {
	var (
		group errgroup.Group
		next  atomic.Int64
	)
	for range clients {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				if err := do(ctx, i); err != nil {
					next.Store(int64(n))
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func (r *rig) createEndpoints(ctx context.Context, l load) error {
	return each(ctx, l.tenants*l.endpoints, func(ctx context.Context, i int) error {
		body := fmt.Appendf(nil, `{"id":"e%d","secret":%q`, i/l.tenants, secret)
		if l.receiver == noReceiver {
			body = append(body, `,"kind":"pull"`...)
		} else {
			origin, err := r.sink.origin(l.ownPorts)
			if err != nil {
				return err
			}
			body = fmt.Appendf(body, `,"url":"%s/%s/%d"`, origin, l.receiver, i/l.tenants)
		}
		if l.svix {
			body = append(body, `,"profile":"svix"`...)
		}
		if l.fields != "" {
			body = append(body, ","+l.fields...)
		}
		body = append(body, '}')
		return r.call(ctx, http.MethodPost, "/tenants/"+l.tenant(i)+"/endpoints", body, "", io.Discard)
	})
}

func (c *client) publish(ctx context.Context, l load, t *tally) error {
	appendEvent := func(body []byte, n int) []byte {
		t.sent(n)
		fields, data := `"type":"order.created"`, "data"
		if l.svix {
			fields, data = `"eventType":"order.created"`, "payload"
		}
		if l.vary != nil {
			fields = l.vary(n)
		}
		body = fmt.Appendf(body, `%s,"%s":`, fields, data)
		return append(appendOrder(body, l.size, t.run, n), '}')
	}
	return each(ctx, (l.events+l.batch-1)/l.batch, func(ctx context.Context, i int) error {
		if l.perSecond > 0 {
			time.Sleep(time.Until(t.began.Add(time.Duration(i) * time.Second / time.Duration(l.perSecond))))
		}
		body := append(make([]byte, 0, (l.size+128)*l.batch), '{')
		if l.batch == 1 {
			key := ""
			if l.keyed {
				key = rand.Text()
			}
			if l.svix {
				return c.callUnder(ctx, "/svix/api/v1", http.MethodPost, "/app/"+l.tenant(i)+"/msg", appendEvent(body, i), key, io.Discard)
			}
			return c.call(ctx, http.MethodPost, "/tenants/"+l.tenant(i)+"/events", appendEvent(body, i), key, io.Discard)
		}
		body = append(body, `"events":[`...)
		for n := i * l.batch; n < min((i+1)*l.batch, l.events); n++ {
			body = append(appendEvent(fmt.Appendf(body, `{"tenantId":%q,`, l.tenant(n)), n), ',')
		}
		return c.call(ctx, http.MethodPost, "/events/batch", append(body[:len(body)-1], "]}"...), "", io.Discard)
	})
}

// failedAttempts reads from the metrics how many attempts have failed.
func (c *client) failedAttempts(ctx context.Context) (count float64, err error) {
	var page strings.Builder
	err = c.callUnder(ctx, "", http.MethodGet, "/metrics", nil, "", &page)
	for line := range strings.Lines(page.String()) {
		if strings.HasPrefix(line, "ulak_attempts_total{") && !strings.Contains(line, `"succe`) {
			value, _ := strconv.ParseFloat(strings.Fields(line)[1], 64)
			count += value
		}
	}
	return count, err
}
