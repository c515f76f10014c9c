package kinds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/egress"
	"github.com/ulak-webhooks/ulak/internal/payload"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const longestDetail = 1000 // bytes

// supervised is the destination of a registered kind. It sets the deadline, and makes what the kind reports fit to be
// stored and shown, since that is another author's code and may repeat a stranger's words.
type supervised struct {
	inner       destination.Destination
	err         error // why there is no inner
	timeout     time.Duration
	credentials []string // the longest first, since one may hold another
	secrets     []string // those of them that are hidden even in the kind's own sentences
	keptBytes   int
	batchSize   int
	connections egress.Connections
}

// registered returns what sends to an endpoint of a registered kind.
func (s Sender) registered(endpoint *webhook.Endpoint, timeout time.Duration, httpsOnly bool) destination.Destination {
	d := s.supervise(endpoint, timeout, httpsOnly)
	if d.err == nil && d.batchSize > 1 {
		return &gatherer{inner: d, most: d.batchSize}
	}
	return d
}

func (s Sender) supervise(endpoint *webhook.Endpoint, timeout time.Duration, httpsOnly bool) (d *supervised) {
	settings := destination.Settings{Config: endpoint.Config, Credentials: endpoint.Credentials.Destination}
	credentials := slices.SortedFunc(maps.Values(settings.Credentials), func(a, b string) int { return len(b) - len(a) })
	d = &supervised{timeout: timeout, credentials: credentials, secrets: credentials, keptBytes: s.KeptBytes}
	kind := s.Kinds[endpoint.Kind]
	if kind == nil {
		d.err = fmt.Errorf("the destination kind %q is not turned on at this node; the operator must restore it", endpoint.Kind)
		return d
	}
	defer failOnPanic(&d.err)
	description := kind.Describe()
	d.batchSize = description.BatchSize
	d.secrets = secretsAmong(credentials, description, settings)
	d.connections = s.Network.Connections(endpoint.TenantID + " " + endpoint.ID)
	d.inner, d.err = kind.Destination(destination.Endpoint{
		TenantID:   endpoint.TenantID,
		ID:         endpoint.ID,
		ExternalID: endpoint.ExternalID,
		Settings:   settings,
		Dial:       explaining(d.connections.Dialer(s.Kinds.Protocol(endpoint, httpsOnly))),
		RootCAs:    s.Network.RootCAs,
	})
	return d
}

// secretsAmong leaves out what is no secret by itself, and what the config shows. A user is often named like its topic or
// vhost, and to hide that name would garble the cause of a failure, and tell its reader what the credential is.
func secretsAmong(credentials []string, kind destination.Description, settings destination.Settings) []string {
	secrets := slices.Clone(credentials)
	for _, field := range kind.Credentials {
		// Only one is removed, since the password may be the same text.
		if at := slices.Index(secrets, settings.Credentials[field.Name]); field.Plain && at >= 0 {
			secrets = slices.Delete(secrets, at, at+1)
		}
	}
	for _, shown := range settings.Config {
		secrets = slices.DeleteFunc(secrets, func(secret string) bool { return strings.Contains(shown, secret) })
	}
	return secrets
}

// failOnPanic, when deferred, makes a kind's panic the failure of an attempt. It names only a runtime error, since any other
// value may hold the operator's secrets.
func failOnPanic(err *error) {
	switch cause := recover().(type) {
	case nil:
	case runtime.Error:
		*err = fmt.Errorf("the destination panicked (%w); the operator must mend it", cause)
	default:
		*err = errors.New("the destination panicked; the operator must mend it")
	}
}

// explaining makes every error of dial a *destination.DialError, so that no kind sees the operator's addresses.
func explaining(dial egress.DialFunc) egress.DialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err == nil {
			return conn, nil
		}
		host, _, _ := net.SplitHostPort(address)
		result, known := egress.Explain(err, host)
		if !known {
			result = destination.Unreached(err)
		}
		return nil, &destination.DialError{Result: result}
	}
}

func (d *supervised) Send(ctx context.Context, messages []destination.Message) []destination.Result {
	results, err := d.send(ctx, messages)
	if err != nil {
		failed := destination.Result{Outcome: destination.Unavailable, Cause: string(webhook.FailureDestination), Detail: err.Error()}
		results = slices.Repeat([]destination.Result{failed}, len(messages))
	}
	tidied := make([]destination.Result, len(results))
	for i, result := range results {
		tidied[i] = d.tidy(result)
	}
	return tidied
}

func (d *supervised) send(ctx context.Context, messages []destination.Message) (results []destination.Result, err error) {
	defer failOnPanic(&err)
	if d.err != nil {
		return nil, d.err
	}
	ctx, cancel := context.WithTimeout(ctx, d.timeout)
	defer cancel()
	release := d.connections.Use()
	defer release()
	results = d.inner.Send(ctx, messages)
	if len(results) != len(messages) {
		return nil, fmt.Errorf("the destination reported %d results for %d messages; the operator must mend it", len(results),
			len(messages))
	}
	return results, nil
}

func (d *supervised) tidy(result destination.Result) destination.Result {
	response := hide(string(result.Response), d.credentials)
	result.Response = []byte(response[:min(len(response), d.keptBytes)])

	cause := webhook.FailureDestination
	switch result.Outcome {
	case destination.Delivered:
		return destination.Result{Outcome: destination.Delivered, StatusCode: result.StatusCode, Response: result.Response}
	case destination.Retry, destination.Rejected, destination.Throttled:
	case destination.Unavailable:
		cause = webhook.FailureConnection
	case destination.TimedOut:
		cause = webhook.FailureTimeout
	default:
		result.Detail = fmt.Sprintf("the destination reported the unknown outcome %q; the operator must mend it", result.Outcome)
		result.Outcome = destination.Unavailable
	}
	if !slices.Contains(webhook.Failures, webhook.Failure(result.Cause)) {
		result.Cause = string(cause)
	}
	detail := hide(cmp.Or(result.Detail, "the destination did not take the message"), d.secrets)
	result.Detail = payload.OneLine(strings.ToValidUTF8(detail[:min(len(detail), longestDetail)], ""))
	return result
}

func hide(text string, credentials []string) string {
	const shortestSecret = 4 // replacing less would garble the text, and hide nothing
	for _, credential := range credentials {
		if len(credential) >= shortestSecret {
			text = strings.ReplaceAll(text, credential, "••••••••")
		}
	}
	return text
}
