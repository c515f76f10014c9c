package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/importer"
	"github.com/ulak-webhooks/ulak/internal/importer/jsonlines"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

// singleEventFlags are fields that each line of a file gives for itself.
var singleEventFlags = []string{"id", "channel", "tag", "ordering-key", "endpoint", "occurred-at", "retain-data", "deliver-at"}

func newPublishCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "publish [TYPE DATA]", Short: "Publish one event, or a file of them", Args: arguments(0, 2),
		Long: `Publish one event, or JSON Lines from --file or standard input.

DATA is JSON, @FILE, or - for standard input. Each line of JSON Lines is an object with
"type" and "data", and any other field of a batch's event, such as "tenantId". Publishing
stops before a bad line. Run it again within 72 hours and no line is published twice.`,
		Example: `  ulak publish order.paid '{"order":1042}' --tenant acme
  ulak publish --file events.jsonl --tenant acme`,
	}
	flags := command.Flags()
	flags.StringP("file", "f", "", "JSON Lines `file`; - is standard input")
	flags.String("idempotency-key", "", "`key` that makes a repeat harmless; with JSON Lines, a new one publishes the same lines anew")
	flags.String("id", "", "your own `id` for the event")
	flags.StringArray("channel", nil, "`channels` of the event; an endpoint that has channels needs one of them")
	flags.StringArray("tag", nil, "`tag` by which to find the event; repeatable")
	flags.String("ordering-key", "", "ordered endpoints get events with the same `key` one at a time")
	flags.StringArray("endpoint", nil, "send only to the endpoints with these `ids`, if they match")
	flags.String("occurred-at", "", "`time` at which it happened (default: now)")
	flags.String("deliver-at", "", "hold it until this `time`, or for a duration such as 3d; up to a year")
	flags.String("retain-data", "", "erase the data and responses this `duration` after the last delivery ends")
	overAPI(command, func(ctx context.Context, r remote, args []string) error {
		path, pathErr := flagOrVariable(command, "file", "")
		key, err := flagOrVariable(command, "idempotency-key", "")
		err = cmp.Or(pathErr, err)
		switch {
		case err != nil:
			return err
		case len(args) == 2 && path == "":
			var event givenEvent
			event.Type = args[0]
			event.IdempotencyKey = key
			return publishOne(ctx, r, command, event, args[1])
		case len(args) > 0 || path == "" && isTerminal(os.Stdin):
			return badInput(`give either TYPE and DATA as two arguments, ` +
				`as in: ulak publish order.paid '{"order":1042}', or JSON Lines with --file`)
		}
		for _, name := range singleEventFlags {
			if flags.Changed(name) {
				return badInput("--%s is for one event; with JSON Lines, write that field in each line", name)
			}
		}
		return publishLines(ctx, r, cmp.Or(path, "-"), key)
	})
	return command
}

func publishOne(ctx context.Context, r remote, command *cobra.Command, event givenEvent, data string) error {
	var errs [9]error
	event.Data, errs[0] = readData(ctx, data)
	event.ID, errs[1] = flagOrVariable(command, "id", "")
	event.OrderingKey, errs[2] = flagOrVariable(command, "ordering-key", "")
	var occurredAt time.Time
	occurredAt, errs[3] = timeFlag(command, "occurred-at")
	event.OccurredAt = wire.Instant(occurredAt)
	var deliverAt time.Time
	deliverAt, errs[8] = futureTimeFlag(command, "deliver-at")
	event.DeliverAt = wire.Instant(deliverAt)
	event.Tags, errs[4] = command.Flags().GetStringArray("tag")
	event.Channels, errs[6] = listFlag(command, "channel", importer.ParseList)
	event.RetainData, errs[7] = flagOrVariable(command, "retain-data", "")
	if command.Flags().Changed("endpoint") {
		event.EndpointIDs, errs[5] = command.Flags().GetStringArray("endpoint")
		event.EndpointIDs = append([]string{}, words(event.EndpointIDs...)...) // an empty list is refused, where none would reach all
	}
	if err := cmp.Or(errs[:]...); err != nil {
		return err
	}
	tenant, err := r.tenant(ctx)
	if err != nil {
		return err
	}
	receipt, err := event.publish(ctx, tenant)
	if err != nil {
		return err
	}
	if receipt.BlockedBy != "" {
		return r.result(receipt, sentence("Event %s is blocked: types that start with %q never leave.", receipt.ID, receipt.BlockedBy))
	}
	deliveries := webhook.Counted(int(receipt.DeliveryCount), "delivery", "deliveries")
	text := sentence("Published %s to %s, with %s.", receipt.ID, tenant.ID, deliveries)
	if deliverAt.After(time.Now()) {
		text += sentence("It is scheduled for %s.", formatTime(deliverAt))
	}
	return r.result(receipt, text)
}

// givenEvent is an event as the user gave it, for the server to judge.
type givenEvent struct {
	wire.BatchEventInput
	RetainData string `json:"retainData,omitzero"`
}

// publish sends the event as a line of a file goes, so that the two are refused in the same words.
func (e givenEvent) publish(ctx context.Context, tenant tenantAPI) (client.Receipt, error) {
	// The data is put in by hand, since an encoder would change its spacing.
	e.TenantID = tenant.ID
	head, err := json.Marshal(struct {
		givenEvent
		Data struct{} `json:"data,omitzero"`
	}{givenEvent: e})
	if err != nil {
		return client.Receipt{}, err
	}
	whole := slices.Concat(head[:len(head)-1], []byte(`,"data":`), e.Data, []byte("}"))
	published, err := jsonlines.PublishBatch(ctx, tenant.Client, [][]byte{whole})
	if refusal, refused := errors.AsType[*client.Error](err); refused {
		if _, alone, found := jsonlines.RefusedEvent(refusal); found {
			err = alone
		}
	}
	if err != nil {
		return client.Receipt{}, err
	}
	return published.Receipts[0], nil
}

func readData(ctx context.Context, argument string) (data jsontext.Value, err error) {
	data = jsontext.Value(argument)
	if path, inFile := strings.CutPrefix(argument, "@"); inFile || argument == "-" {
		data, err = readInput(ctx, path)
		if err != nil {
			return nil, err
		}
	}
	if !utf8.Valid(data) {
		return nil, badInput("DATA is not valid UTF-8; save it as UTF-8")
	}
	if err := json.Unmarshal(data, new(jsontext.Value), anyData); err != nil {
		return nil, badInput(`DATA is %w; put JSON in single quotes, as in '{"order":1042}', or name a file as @FILE`,
			jsonlines.ExplainSyntax(err))
	}
	return bytes.TrimSpace(data), nil
}

func publishLines(ctx context.Context, r remote, path, scope string) error {
	file, err := openInput(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	named, err := r.namedTenant()
	if err != nil {
		return err
	}
	var size int64
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		size = info.Size()
	}
	bar := newProgressBar(r.printer.command.ErrOrStderr())
	tally, err := jsonlines.Publish(ctx, named.Client, file, jsonlines.Options{
		Scope: scope,
		Tenant: sync.OnceValues(func() (string, error) {
			tenant, err := r.tenant(ctx)
			return tenant.ID, err
		}),
		Progress: func(t jsonlines.Tally, bytesRead int64) {
			bar.show(bytesRead, size, webhook.Counted(t.Events, "event", "events"))
		},
	})
	bar.clear()

	text := fmt.Sprintf("Published %s, with %s",
		webhook.Counted(tally.Events, "event", "events"), webhook.Counted(tally.Deliveries, "delivery", "deliveries"))
	if tally.Blocked > 0 {
		text += fmt.Sprintf("; %d of a blocked type will never leave", tally.Blocked)
	}
	text += ".\n"
	if tally.Repeats > 0 {
		text += sentence("Of these, %s already published, and not sent again.", webhook.Counted(tally.Repeats, "line was", "lines were"))
		text += "To publish such lines anew, pass a new --idempotency-key, or change the id or idempotencyKey of those that have one.\n"
	}
	printErr := r.result(encoded{tally}, text)
	if jsonlines.IsUnreadable(err) {
		err = withStatus(exitBadInput, err)
	}
	if err != nil && tally.Events > 0 {
		//nolint:revive,staticcheck // its second line is a sentence
		err = fmt.Errorf("%w\nThe lines up to %d are published, and a rerun does not repeat them.", err, tally.LastLine)
	}
	return cmp.Or(err, printErr)
}
