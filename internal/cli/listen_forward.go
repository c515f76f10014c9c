package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/client"
)

const (
	pollWait       = 25 * time.Second // within what proxies allow an idle request
	reconnectEvery = 500 * time.Millisecond

	largestLocalBatch = 100

	// forwardFor leaves time for a breakpoint. An acknowledgement counts however late it is.
	forwardFor = 5 * time.Minute

	// signatureFreshFor is well within the five minutes that receivers allow a timestamp.
	signatureFreshFor = time.Minute
)

// parseForwardURL does not repeat its input, which may hold a password.
func parseForwardURL(text string) (*url.URL, error) {
	if !strings.Contains(text, "://") && isLoopbackURL("http://"+text) {
		text = "http://" + text
	}
	parsed, err := url.Parse(text)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" {
		return nil, badInput("--forward must be the URL of your application, such as http://localhost:3000/hook")
	}
	return parsed, nil
}

// forwarder takes one request's deliveries at a time, so that a slow or stopped application spends no attempts of the others.
type forwarder struct {
	*printer
	tenant     tenantAPI
	endpointID string
	target     *url.URL
	batchSize  int          // 0 for no batches
	signer     *localSigner // nil if polled requests are posted as they are
}

// forwarded is the line that is printed for each event.
type forwarded struct {
	Time       time.Time `json:"time"`
	DeliveryID string    `json:"deliveryId"`
	EventID    string    `json:"eventId"`
	EventType  string    `json:"eventType"`
	BatchSize  int       `json:"batchSize,omitzero"`
	StatusCode int       `json:"statusCode,omitzero"`
	DurationMs int64     `json:"durationMs"`
	Error      string    `json:"error,omitzero"`
}

func (f forwarded) succeeded() bool { return f.StatusCode/100 == 2 }

func (f forwarded) text() string {
	outcome := fmt.Sprintf("%s in %d ms", cmp.Or(f.Error, strconv.Itoa(f.StatusCode)), f.DurationMs)
	if f.BatchSize > 0 {
		outcome += fmt.Sprintf(", in a batch of %d", f.BatchSize)
	}
	if !f.succeeded() {
		outcome += "; not acknowledged"
	}
	return sentence("%s  %s  %s  %s", formatTime(f.Time), f.EventType, f.EventID, outcome)
}

func (f *forwarder) run(ctx context.Context) error {
	for {
		var pulled []client.PulledDelivery
		if err := f.persist(ctx, func() error {
			answer, err := f.tenant.PollEndpoint(ctx, f.endpointID, &client.PollEndpointParams{Limit: max(f.batchSize, 1), Wait: pollWait})
			pulled = answer.Data
			return err
		}); err != nil {
			return err
		}
		if len(pulled) == 0 {
			// A node that is stopping answers at once.
			if err := sleep(ctx, reconnectEvery); err != nil {
				return err
			}
		} else if err := f.deliver(ctx, pulled); err != nil {
			return err
		}
	}
}

// persist repeats a call for as long as the server is away.
func (f *forwarder) persist(ctx context.Context, call func() error) error {
	for told := false; ; told = true {
		err := call()
		if !client.IsTemporary(err) {
			return err
		}
		if !told {
			fmt.Fprint(f.command.ErrOrStderr(), sentence("Trying again after: %v", err))
		}
		if err := sleep(ctx, reconnectEvery); err != nil {
			return err
		}
	}
}

// deliver holds the request while the application is down. If that outlasts its signature, it comes again with a new one.
func (f *forwarder) deliver(ctx context.Context, pulled []client.PulledDelivery) error {
	taken := time.Now()
	request, err := f.requestOf(ctx, pulled)
	if err != nil {
		return err
	}
	line, down := f.post(ctx, request)
	if down != nil && ctx.Err() == nil {
		fmt.Fprint(f.command.ErrOrStderr(), sentence("Waiting for %s (%v); webhooks are kept until it answers", f.target.Host, down.Err))
		if err := f.awaitApplication(ctx); err != nil || time.Since(taken) > signatureFreshFor {
			return err
		}
		line, _ = f.post(ctx, request)
	}
	if line.succeeded() {
		if err := f.persist(ctx, func() error {
			ctx, cancel := lastCall(ctx)
			defer cancel()
			_, err := f.tenant.AcknowledgeDeliveries(ctx, f.endpointID, client.AcknowledgementInput{DeliveryIDs: deliveryIDsOf(pulled)})
			if !errors.Is(err, context.DeadlineExceeded) {
				return err
			}
			return &client.ConnectionError{URL: f.tenant.URL(), Cause: context.DeadlineExceeded}
		}); err != nil {
			return err
		}
	} else if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if f.batchSize > 0 {
		line.BatchSize = len(pulled)
	}
	for _, delivery := range pulled {
		line.DeliveryID = delivery.DeliveryID
		line.EventID = delivery.EventID
		line.EventType = delivery.EventType
		if err := f.result(encoded{line}, line.text()); err != nil {
			return err
		}
	}
	return nil
}

// application uses no proxy and, as Ulak does, follows no redirect. It keeps no connection, which a restart would break.
var application = &http.Client{
	Timeout: forwardFor, Transport: &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// post also returns why no connection could be made, if that is what went wrong.
func (f *forwarder) post(ctx context.Context, local localRequest) (line forwarded, down *net.OpError) {
	began := time.Now()
	line = forwarded{Time: began.UTC()}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, f.target.String(), bytes.NewReader(local.body))
	if err != nil {
		line.Error = err.Error()
		return line, nil
	}
	request.Header = local.header
	response, err := application.Do(request)
	line.DurationMs = time.Since(began).Milliseconds()
	if err == nil {
		line.StatusCode = response.StatusCode
		_ = response.Body.Close() // only the status counts
		return line, nil
	}
	line.Error = cmp.Or(errors.Unwrap(err), err).Error()
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		return line, failure
	}
	return line, nil
}

func (f *forwarder) awaitApplication(ctx context.Context) error {
	address := net.JoinHostPort(f.target.Hostname(), cmp.Or(f.target.Port(), f.target.Scheme))
	for {
		if err := sleep(ctx, reconnectEvery); err != nil {
			return err
		}
		if connection, err := new(net.Dialer).DialContext(ctx, "tcp", address); err == nil {
			return connection.Close()
		}
	}
}
