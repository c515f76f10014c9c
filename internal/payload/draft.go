package payload

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/ulak-webhooks/ulak/internal/egress"
	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/script"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Scripts runs endpoints' transformations.
type Scripts struct {
	Pool      *script.Pool
	URLLength int // the most characters of a changed URL
}

// Draft is a request before it is signed.
type Draft struct {
	Body []byte

	// What a script has changed beside the payload. Each is zero otherwise.
	Method   string
	URL      string
	Header   map[string]string
	IsRaw    bool
	Canceled bool // there is no request then

	// BatchSize counts the events in Body, if that is a batch's envelope.
	BatchSize int

	contentType string   // replaces the one that the publisher gave to a raw payload
	logs        []string // of a trial
}

// requestField names something that the script has set which concerns a whole request, or returns "".
func (d Draft) requestField() string {
	switch {
	case d.URL != "":
		return "url"
	case d.Method != "":
		return "method"
	case len(d.Header) > 0:
		return "headers"
	case d.IsRaw:
		return "rawPayload"
	}
	return ""
}

// FailureInBatch returns why the event cannot be sent in a batch, or nil.
func (d Draft) FailureInBatch() *ScriptFailure {
	field := d.requestField()
	if field == "" {
		return nil
	}
	return &ScriptFailure{Message: fmt.Sprintf("the script sets webhook.%s, but this endpoint's events share their requests; "+
		"change only the payload, or turn batches off", field)}
}

// ScriptFailure is a script's fault: it threw, passed a limit or asked for what cannot be sent. It holds no variable's value.
type ScriptFailure struct {
	Line, Column int // zero if unknown
	Message      string

	logs []string
}

func (f *ScriptFailure) Error() string {
	if f.Line == 0 {
		return f.Message
	}
	return fmt.Sprintf("line %d: %s", f.Line, f.Message)
}

// ErrScriptNotRun is wrapped by the error of a script that had no chance to run, through no fault of its own.
var ErrScriptNotRun = errors.New("this node could not run the script")

// Draft returns the body that the profile gives the event, after the endpoint's script. It fails with Err, a *ScriptFailure or
// ErrScriptNotRun, and nothing may be sent then.
func (b *Builder) Draft(ctx context.Context, event *webhook.Event, deliveryID string, now time.Time) (Draft, error) {
	if b.err != nil {
		return Draft{}, b.err
	}
	attempt := profile.Message{Event: event, DeliveryID: deliveryID, SentAt: now}
	if !b.endpoint.Transforms() {
		return Draft{Body: b.format.Body(attempt)}, nil
	}
	// The key is there because an id can pass to a new endpoint.
	return b.transform(ctx, attempt, fmt.Sprint(b.endpoint.ID, "/", b.endpoint.Key))
}

// transform runs the script in the virtual machine of that name or, without one, in a new machine that keeps its logs.
func (b *Builder) transform(ctx context.Context, attempt profile.Message, machine string) (Draft, error) {
	endpoint, event := b.endpoint, attempt.Event
	input := script.Input{
		Method: http.MethodPost, URL: endpoint.URL, EventType: event.Type, Payload: b.format.Body(attempt),
		Now: cmp.Or(event.AcceptedAt, attempt.SentAt), Seed: attempt.DeliveryID,
	}
	isText := event.Raw && !json.Valid(input.Payload)
	if isText {
		input.Payload = event.Data // the same text, as a JSON string
		input.Params = fmt.Appendf(nil, `{"rawPayload":%s}`, event.Data)
	}
	code := script.Script{
		Tenant: endpoint.TenantID, Endpoint: machine, Code: endpoint.Transformation.Code, Env: endpoint.Credentials.Variables,
	}
	output, err := b.scripts.Pool.Run(ctx, code, input)
	if thrown, isScripts := errors.AsType[*script.Error](err); isScripts {
		return Draft{}, &ScriptFailure{Line: thrown.Line, Column: thrown.Column, Message: b.concealThrown(thrown.Message), logs: thrown.Logs}
	}
	if err != nil {
		return Draft{}, fmt.Errorf("%w: %w", ErrScriptNotRun, err)
	}
	if output.Cancel {
		return Draft{Canceled: true, logs: output.Logs}, nil
	}
	draft, err := b.draftOf(output)
	if err != nil {
		return Draft{}, &ScriptFailure{Message: b.Conceal(err.Error()), logs: output.Logs}
	}
	if isText && !draft.IsRaw {
		draft.keepText()
	}
	return draft, nil
}

// keepText sends a payload that was published as text, and is still a string, as text again.
func (d *Draft) keepText() {
	var text *string
	if json.Unmarshal(d.Body, &text) == nil && text != nil {
		d.Body = []byte(*text)
		return
	}
	d.contentType = "application/json"
}

// draftOf refuses what the endpoint cannot send.
func (b *Builder) draftOf(output script.Output) (draft Draft, err error) {
	draft = Draft{Body: output.Body, IsRaw: output.Raw, logs: output.Logs}
	if output.Method != http.MethodPost {
		draft.Method = output.Method
	}
	isMoved := output.URL != b.endpoint.URL
	if b.endpoint.Kind != webhook.PushEndpoint && (isMoved || draft.Method != "") {
		return Draft{}, fmt.Errorf("an endpoint of the kind %s has no url or method; leave them as they are", b.endpoint.Kind)
	}
	if isMoved {
		draft.URL, err = b.checkURL(output.URL)
		if err != nil {
			return Draft{}, fmt.Errorf("webhook.url: %w", err)
		}
	}
	draft.Header, err = b.checkHeaders(output.Headers, !b.LeavesOrigin(draft))
	if err != nil {
		return Draft{}, fmt.Errorf("webhook.headers: %w", err)
	}
	return draft, nil
}

// checkURL judges the spelling. The address is judged when it is dialed, as every endpoint's is.
func (b *Builder) checkURL(url string) (string, error) {
	if length := utf8.RuneCountInString(url); length > b.scripts.URLLength {
		return "", fmt.Errorf("a URL can have at most %d characters; this one has %d", b.scripts.URLLength, length)
	}
	target, err := egress.ParseTarget(url)
	return target.Text, err
}

func (b *Builder) checkHeaders(headers map[string]string, hasCredentials bool) (map[string]string, error) {
	if len(headers) == 0 {
		return nil, nil
	}
	for name := range headers {
		if hasCredentials && b.endpoint.Credentials.OAuth2 != nil && strings.EqualFold(strings.TrimSpace(name), "Authorization") {
			return nil, errors.New("the endpoint's OAuth2 token goes in Authorization; remove that header")
		}
	}
	return egress.CheckScriptHeaders(headers, b.isReserved)
}

// LeavesOrigin reports whether the request goes to another server than the endpoint's, which then gets none of the
// endpoint's headers and credentials.
func (b *Builder) LeavesOrigin(draft Draft) bool {
	return draft.URL != "" && !egress.SameOrigin(draft.URL, b.endpoint.URL)
}
