package client_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func TestAPublishWhoseAnswerWasLostMakesOneEvent(t *testing.T) {
	t.Parallel()
	server, api := serve(t)
	var calls atomic.Int64
	lossy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if calls.Add(1)%2 == 1 {
			server.Ulak.Handler().ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		server.Ulak.Handler().ServeHTTP(w, r)
	}))
	defer lossy.Close()
	through := client.New(lossy.URL, apitest.AdminKey)
	one, err := through.Tenant("acme").Publish(t.Context(), anEvent)
	check(t, err)
	batch, err := through.PublishBatch(t.Context(), []client.BatchEventInput{
		{TenantID: "acme", EventInput: anEvent}, {TenantID: "acme", EventInput: anEvent},
	})
	check(t, err)
	var stored []string
	for _, event := range eventsOf(t, api.Tenant("acme")) {
		stored = append(stored, event.ID)
	}
	if want := []string{batch[1].ID, batch[0].ID, one.ID}; !slices.Equal(stored, want) || calls.Load() != 4 {
		t.Errorf("%d requests stored %q, want %q", calls.Load(), stored, want)
	}
}

func TestPublishing(t *testing.T) {
	t.Parallel()
	_, api := serve(t)
	published := func(t *testing.T, event client.EventInput) client.EventDetail {
		receipt, err := api.Tenant("acme").Publish(t.Context(), event)
		check(t, err)
		stored, err := api.Tenant("acme").GetEvent(t.Context(), receipt.ID)
		check(t, err)
		return stored
	}

	t.Run("data", func(t *testing.T) {
		const text = `{"z":1.10, "z" : 9007199254740993,"s":"<\u00e9\ud800é>"}`
		tenant := api.Tenant("data")
		endpoint, err := tenant.CreateEndpoint(t.Context(), client.NewEndpointInput{Kind: new("pull")})
		check(t, err)
		for _, c := range []struct {
			data any
			want string
		}{
			{json.RawMessage(text), text}, {[]byte(text), text}, {"<a&b>", `"<a&b>"`}, {0, `0`},
			{orderPaid{9007199254740993}, `{"order":9007199254740993}`},
		} {
			_, err := tenant.Publish(t.Context(), client.EventInput{Type: "order.paid", Data: c.data})
			check(t, err)
			pulled, err := tenant.PollEndpoint(t.Context(), endpoint.ID, &client.PollEndpointParams{Wait: 30 * time.Second})
			check(t, err)
			if len(pulled.Data) != 1 || !strings.Contains(pulled.Data[0].Body, `"data":`+c.want) {
				t.Errorf("got %s, want %s", pulled.JSON(), c.want)
			}
		}
	})

	t.Run("every field, and the type of the catalog's data", func(t *testing.T) {
		due := time.Now().Add(time.Hour).Truncate(time.Second)
		stored := published(t, client.EventInput{
			Data: &orderPaid{1}, ID: "own", OccurredAt: due.Add(-time.Minute), DeliverAt: due, OrderingKey: "k",
			Channels: []string{"eu"}, Tags: []string{"order:1"}, RetainData: 90 * time.Minute,
		})
		if stored.Type != "order.paid" || stored.ID != "own" || !stored.DeliverAt.Equal(due) || due.Sub(stored.OccurredAt) != time.Minute ||
			*stored.OrderingKey != "k" || stored.Channels[0] != "eu" || stored.Tags[0] != "order:1" || *stored.RetainData != "90m" {
			t.Errorf("got %s", stored.JSON())
		}
	})

	t.Run("only the caller's id or key joins two calls", func(t *testing.T) {
		for event, joins := range map[*client.EventInput]bool{
			&anEvent: false, {Data: orderPaid{}, ID: "twice"}: true, {Data: orderPaid{}, IdempotencyKey: "sipariş 7"}: true,
		} {
			first := published(t, *event)
			batch, err := api.PublishBatch(t.Context(), []client.BatchEventInput{{TenantID: "acme", EventInput: *event}})
			check(t, err)
			if (published(t, *event).ID == first.ID) != joins || (batch[0].ID == first.ID) != joins {
				t.Errorf("%+v: want joining to be %t", *event, joins)
			}
		}
	})

	t.Run("what cannot be sent unchanged is refused", func(t *testing.T) {
		for event, want := range map[*client.EventInput]client.ErrorCode{
			{Type: "a"}:                                          client.ErrorCodeMissingData,
			{Data: (*orderPaid)(nil)}:                            client.ErrorCodeMissingData,
			{Type: "a", Data: []byte(`1,"id":"x"`)}:              client.ErrorCodeInvalidData,
			{Type: "a", Data: func() {}}:                         client.ErrorCodeInvalidData,
			{Type: "order.piad", Data: orderPaid{}}:              client.ErrorCodeInvalidValue,
			{Data: orderPaid{}, Tags: []string{"\xff"}}:          client.ErrorCodeInvalidText,
			{Data: orderPaid{}, IdempotencyKey: "a line\nbreak"}: client.ErrorCodeInvalidText,
		} {
			_, err := api.Tenant("refused").Publish(t.Context(), *event)
			if refusal := refusalIn(t, err); refusal.Code != want || refusal.Status != 0 {
				t.Errorf("got %+v, want %s", *refusal, want)
			}
		}
		_, err := api.PublishBatch(t.Context(), []client.BatchEventInput{{TenantID: "refused", EventInput: anEvent}, {TenantID: "refused"}})
		if field := refusalIn(t, err).Field; field != "events[1].data" || len(eventsOf(t, api.Tenant("refused"))) > 0 {
			t.Errorf("the field is %s, or an event was stored", field)
		}
	})
}
