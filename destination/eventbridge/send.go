package eventbridge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"
	"unicode/utf8"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge/types"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/broker/aws"
)

const (
	source = "ulak"
	// mostBytes counts the sources, detail types, details and resources of a call.
	mostBytes         = 1<<20 - 1
	longestDetailType = 128
	// lookAgainAfter is how long a bus is taken to exist once it has been looked for.
	lookAgainAfter = 10 * time.Second
)

type entry = types.PutEventsRequestEntry

type client struct {
	*eventbridge.Client

	lookedAt atomic.Pointer[time.Time]
}

func (b bus) NewAPI(http sdk.HTTPClient, credentials sdk.CredentialsProvider) *client {
	return &client{Client: eventbridge.New(eventbridge.Options{
		Region:       b.place.Region,
		BaseEndpoint: new(b.place.Origin + b.place.Path),
		HTTPClient:   http,
		Credentials:  credentials,
		Retryer:      sdk.NopRetryer{},
	})}
}

func (b bus) reference() *string { return new(cmp.Or(b.arn, b.name)) }

func (b bus) Send(ctx context.Context, api *client, caller aws.Caller, messages []destination.Message) []destination.Result {
	call := func(ctx context.Context, entries []entry) ([]destination.Result, error) {
		if err := b.lookFor(ctx, api); err != nil {
			return slices.Repeat([]destination.Result{caller.Failed(err)}, len(entries)), nil
		}
		answer, err := api.PutEvents(ctx, &eventbridge.PutEventsInput{Entries: entries})
		if err != nil {
			return nil, err
		}
		results := slices.Repeat([]destination.Result{aws.Unconfirmed()}, len(entries))
		if len(answer.Entries) != len(entries) {
			return results, nil // only their order says which is which
		}
		for i, put := range answer.Entries {
			switch {
			case sdk.ToString(put.ErrorCode) != "":
				results[i] = caller.EntryFailed(*put.ErrorCode, sdk.ToString(put.ErrorMessage))
			case sdk.ToString(put.EventId) != "":
				results[i] = aws.Delivered(*put.EventId)
			}
		}
		return results, nil
	}
	return aws.Batcher[entry]{Caller: caller, MostBytes: mostBytes, Prepare: b.prepare, Call: call}.Send(ctx, messages)
}

// lookFor makes sure that the bus exists, since PutEvents confirms events for one that does not, and drops them. Where
// looking is not allowed, or another maker's service cannot do it, the events are sent all the same.
func (b bus) lookFor(ctx context.Context, api *client) error {
	if last := api.lookedAt.Load(); last != nil && time.Since(*last) < lookAgainAfter {
		return nil
	}
	_, err := api.DescribeEventBus(ctx, &eventbridge.DescribeEventBusInput{Name: b.reference()})
	if err != nil && !aws.IsRefusalOfAction(err) {
		return err
	}
	api.lookedAt.Store(new(time.Now()))
	return nil
}

func (b bus) prepare(message destination.Message) (entry, int, error) {
	isObject := bytes.HasPrefix(bytes.TrimSpace(message.Body), []byte("{")) && json.Valid(message.Body) && utf8.Valid(message.Body)
	if !isObject {
		return entry{}, 0, errors.New("the body is not a JSON object, which EventBridge needs as its detail; " +
			"wrap it in one with a transformation, then replay the event")
	}
	if utf8.RuneCountInString(message.EventType) > longestDetailType {
		return entry{}, 0, fmt.Errorf("the event's type is longer than the %d characters of EventBridge's detail type", longestDetailType)
	}
	// Without headers, this is all that tells a repeat from a new event.
	resource := "ulak:delivery:" + message.DeliveryID
	prepared := entry{
		EventBusName: b.reference(),
		Source:       new(source),
		DetailType:   &message.EventType,
		Detail:       new(string(message.Body)),
		Resources:    []string{resource},
	}
	return prepared, len(source) + len(message.EventType) + len(message.Body) + len(resource), nil
}
