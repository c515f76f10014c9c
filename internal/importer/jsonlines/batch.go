package jsonlines

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

// Published is the answer to a batch.
type Published struct {
	Receipts []client.Receipt
	Repeats  int // how many of the events had been published before
}

// PublishBatch publishes all of the events or none. Each is a JSON object with a tenantId, and is sent as it is, for
// the server to judge.
func PublishBatch(ctx context.Context, api *client.Client, events [][]byte) (Published, error) {
	body := slices.Concat([]byte(`{"events":[`), bytes.Join(events, []byte(",")), []byte("]}"))
	var answer struct{ Data []client.Receipt }
	header, err := api.Do(ctx, http.MethodPost, "/events/batch", json.RawMessage(body), &answer)
	if err != nil {
		return Published{}, err
	}
	if len(answer.Data) != len(events) {
		return Published{}, fmt.Errorf("%s gave %d receipts for %d events; check the address", api.URL(), len(answer.Data), len(events))
	}
	repeats, _ := strconv.Atoi(header.Get(wire.RepeatsHeader)) // without the header, none is known
	return Published{answer.Data, repeats}, nil
}

var batchItem = regexp.MustCompile(`^events\[(\d+)\]\.?`)

// RefusedEvent returns which event of a batch was refused, and the refusal as it would read for that event alone.
func RefusedEvent(refusal *client.Error) (index int, alone *client.Error, found bool) {
	match := batchItem.FindStringSubmatch(refusal.Field)
	if match == nil {
		return 0, nil, false
	}
	index, err := strconv.Atoi(match[1])
	place, reworded := "events["+match[1]+"]", *refusal
	reworded.Field = strings.TrimPrefix(refusal.Field, match[0])
	reworded.Detail = strings.NewReplacer(place+": ", "", place+".", "", "; no event of the batch was stored", "").Replace(refusal.Detail)
	return index, &reworded, err == nil
}
