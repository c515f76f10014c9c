package client

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"
)

const idempotencyHeader = "Idempotency-Key"

// Publish publishes an event. When it returns no error, the event is on disk. Its retries share one idempotency key,
// so they store the event once. To repeat a call yourself, give the event an ID or an IdempotencyKey.
func (t *TenantClient) Publish(ctx context.Context, event EventInput) (Receipt, error) {
	key := cmp.Or(event.IdempotencyKey, rand.Text())
	if strings.ContainsFunc(key, unicode.IsControl) {
		return Receipt{}, invalid("invalid_text", "idempotencyKey", "the idempotency key cannot hold a line break or another control character")
	}
	event.IdempotencyKey = "" // this route takes it as a header
	body, err := BatchEventInput{EventInput: event}.encoded()
	if err != nil {
		return Receipt{}, err
	}
	var receipt Receipt
	_, err = t.client.exchange(ctx, request{
		method: http.MethodPost, path: "/tenants/%s/events", ids: []string{t.id},
		header: parameters{idempotencyHeader: {key}}, body: body, repeatable: true,
		check: func() error { return checkReceipts([]Receipt{receipt}, 1) },
	}, &receipt)
	if err != nil {
		return Receipt{}, err
	}
	return receipt, nil
}

// PublishBatch publishes all of the events or none, and returns their receipts in order. It is retried as
// [TenantClient.Publish] is.
func (c *Client) PublishBatch(ctx context.Context, events []BatchEventInput) ([]Receipt, error) {
	texts := make([][]byte, len(events))
	for i, event := range events {
		text, err := event.encoded()
		if refusal, refused := errors.AsType[*Error](err); refused {
			field := strings.TrimSuffix(fmt.Sprintf("events[%d].%s", i, refusal.Field), ".")
			err = invalid(refusal.Code, field, "events[%d]: %s", i, refusal.Detail)
		}
		if err != nil {
			return nil, err
		}
		texts[i] = text
	}
	body := slices.Concat([]byte(`{"events":[`), bytes.Join(texts, []byte(",")), []byte("]}"))
	var receipts struct{ Data []Receipt }
	_, err := c.exchange(ctx, request{
		method: http.MethodPost, path: "/events/batch",
		header: parameters{idempotencyHeader: {rand.Text()}}, body: json.RawMessage(body), repeatable: true,
		check: func() error { return checkReceipts(receipts.Data, len(events)) },
	}, &receipts)
	if err != nil {
		return nil, err
	}
	return receipts.Data, nil
}

// checkReceipts keeps another service's 200 from passing for events on disk.
func checkReceipts(receipts []Receipt, events int) error {
	if len(receipts) != events || slices.ContainsFunc(receipts, func(r Receipt) bool { return r.ID == "" }) {
		return errors.New("it lacks a receipt")
	}
	return nil
}
