package bench

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const clients = 64

// client is the load generator. It spreads its calls over the nodes.
type client struct {
	http  *http.Client
	urls  []string
	calls atomic.Uint64
}

func newClient() *client {
	return &client{http: &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: clients, DisableCompression: true}}}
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
		case response.StatusCode != http.StatusTooManyRequests:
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
		body := fmt.Appendf(nil, `{"id":"e%[3]d","url":"%[1]s/%[2]s/%[3]d","secret":%[4]q}`, r.sink.url, l.receiver, i/l.tenants, secret)
		if l.svix {
			body = append(body[:len(body)-1], `,"profile":"svix"}`...)
		}
		return r.call(ctx, http.MethodPost, "/tenants/"+l.tenant(i)+"/endpoints", body, "", io.Discard)
	})
}

func (c *client) publish(ctx context.Context, l load, t *tally) error {
	const padding = `{"run":0000000000000000000,"n":000000000,"text":""}`
	text := strings.Repeat("An ordinary line of an order. ", l.size/30+1)[:l.size-len(padding)]
	appendEvent := func(body []byte, n int) []byte {
		t.sent(n)
		fields, data := `"type":"order.created"`, "data"
		if l.svix {
			fields, data = `"eventType":"order.created"`, "payload"
		}
		if l.vary != nil {
			fields = l.vary(n)
		}
		body = fmt.Appendf(body, `%s,"%s":{"run":%19d,"n":%9d,"text":"`, fields, data, t.run, n)
		return append(append(body, text...), `"}}`...)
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
