package client_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/apitest"
	"github.com/ulak-webhooks/ulak/internal/clientgen"
)

func TestTheClientCoversTheDocument(t *testing.T) {
	t.Parallel()
	server, api := serve(t)
	var document json.RawMessage
	_, err := api.Do(t.Context(), http.MethodGet, "/openapi.json", nil, &document)
	check(t, err)
	operations, err := clientgen.Operations(document)
	check(t, err)

	// With zero values the server refuses much, but it must know the route, and every parameter and field.
	reached := make(chan *http.Request, 1)
	watched := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reached <- r.Clone(r.Context())
		server.Ulak.Handler().ServeHTTP(w, r)
	}))
	defer watched.Close()
	api = client.New(watched.URL, apitest.AdminKey, client.WithRetries(0))
	for _, o := range operations {
		owner, name := reflect.ValueOf(api), clientgen.GoMethodName(o)
		if o.OfTenant() {
			owner = reflect.ValueOf(api.Tenant("x"))
		}
		if o.Row != nil {
			name += "Page"
		}
		method := owner.MethodByName(name)
		if !method.IsValid() {
			t.Fatalf("%s has no method %s", o.ID, name)
		}
		arguments := []reflect.Value{reflect.ValueOf(t.Context())}
		samples := map[reflect.Type]any{reflect.TypeFor[string](): "x", reflect.TypeOf(anEvent): anEvent}
		for _, in := range slices.Collect(method.Type().Ins())[1:] {
			argument := reflect.Zero(in)
			if samples[in] != nil {
				argument = reflect.ValueOf(samples[in])
			}
			arguments = append(arguments, argument)
		}
		results := method.Call(arguments)
		if err, _ := results[len(results)-1].Interface().(error); err != nil {
			if code := refusalIn(t, err).Code; code == client.ErrorCodeUnknownField || code == client.ErrorCodeMalformedBody {
				t.Errorf("%s: %v", name, err)
			}
		}
		path := strings.NewReplacer("{tenant}", "x", "{id}", "x", "{name}", "x", "{kind}", "x").Replace(o.Path)
		if r := <-reached; r.Method != o.Method || r.RequestURI != path {
			t.Errorf("%s asked for %s %s, want %s %s", name, r.Method, r.RequestURI, o.Method, path)
		}
	}

	// An event's type is written by hand.
	var parsed struct {
		Components struct {
			Schemas map[string]struct{ Properties map[string]json.RawMessage }
		}
	}
	check(t, json.Unmarshal(document, &parsed))
	missing := parsed.Components.Schemas["BatchEventInput"].Properties
	for _, field := range reflect.VisibleFields(reflect.TypeFor[client.BatchEventInput]()) {
		delete(missing, strings.TrimSuffix(field.Tag.Get("json"), ",omitzero"))
	}
	if missing == nil || len(missing) > 0 {
		t.Errorf("EventInput lacks %q", slices.Sorted(maps.Keys(missing)))
	}
}

func TestCalls(t *testing.T) {
	t.Parallel()
	server, api := serve(t)
	ctx := t.Context()

	t.Run("a list goes across pages, from a cursor, and again", func(t *testing.T) {
		tenant := api.Tenant("paged")
		for i := range 6 {
			_, err := tenant.Publish(ctx, client.EventInput{ID: fmt.Sprint(i), Type: "a", Data: i, Tags: []string{fmt.Sprint("a+b:", i == 3)}})
			check(t, err)
		}
		params := &client.ListEventsParams{Tag: "a+b:false", Limit: 2}
		list := tenant.ListEvents(ctx, params)
		first, err := tenant.ListEventsPage(ctx, params)
		check(t, err)
		params.Cursor = *first.NextCursor
		got := ""
		for _, rows := range []func(func(client.Event, error) bool){list, list, tenant.ListEvents(ctx, params)} {
			for event, err := range rows {
				check(t, err)
				got += event.ID
				if got == "5" {
					break
				}
			}
			got += " "
		}
		if got != "5 54210 210 " {
			t.Errorf("got %q", got)
		}
		_, err = client.Collect(tenant.ListEvents(ctx, &client.ListEventsParams{Cursor: "?"}))
		if code := refusalIn(t, err).Code; code != client.ErrorCodeInvalidCursor {
			t.Errorf("got %s", code)
		}
	})

	t.Run("a patch says absent, null or a value", func(t *testing.T) {
		tenant := api.Tenant("patched")
		created, err := tenant.CreateEndpoint(ctx, client.NewEndpointInput{
			URL: "http://127.0.0.1:9000/", Description: new("stays"), RateLimit: new(5.0), Ordered: new(true),
		})
		check(t, err)
		patch := client.EndpointInput{RateLimit: client.Null[float64](), Ordered: client.Some(false)}
		changed, err := tenant.UpdateEndpoint(ctx, created.ID, patch)
		check(t, err)
		if changed.Description != "stays" || changed.RateLimit != nil || changed.Ordered || created.Secret == "" {
			t.Errorf("got %s", changed.JSON())
		}
	})

	t.Run("a dry run changes nothing", func(t *testing.T) {
		_, err := api.Tenant("patched").CreateReplayDryRun(ctx, client.TenantReplayInput{Which: client.ReplayScopeFailed})
		check(t, err)
		if replays, err := client.Collect(api.ListAllReplays(ctx, nil)); err != nil || len(replays) > 0 {
			t.Errorf("got %v and %v", replays, err)
		}
	})

	t.Run("ids are escaped, under a base URL with a path", func(t *testing.T) {
		proxy := httptest.NewServer(http.StripPrefix("/hooks", server.Ulak.Handler()))
		defer proxy.Close()
		api := client.New(" "+proxy.URL+"/hooks/api/v1/", apitest.AdminKey+"\n")
		tenant, err := api.Tenant("idp|a+b").PutTenant(ctx, client.TenantInput{})
		check(t, err)
		entry, err := api.PutEventType(ctx, "orders/create", client.EventTypeInput{})
		check(t, err)
		if tenant.ID != "idp|a+b" || entry.Name != "orders/create" {
			t.Errorf("got %q and %q", tenant.ID, entry.Name)
		}
		for _, id := range []string{"..", "?a=%s#"} {
			if code := refusalIn(t, api.Tenant(tenant.ID).DeleteEndpoint(ctx, id)).Code; code != client.ErrorCodeNotFound {
				t.Errorf("%s got %s", id, code)
			}
		}
	})

	t.Run("an empty value does not reach everybody", func(t *testing.T) {
		if err := api.Tenant("patched").RevokePortalLink(ctx, ""); err == nil || !strings.Contains(err.Error(), "empty") {
			t.Errorf("got %v", err)
		}
		_ = refusalIn(t, api.Tenant("patched").RevokePortalLinks(ctx, &client.RevokePortalLinksParams{User: new("")}))
		_, err := api.ListAllEventsPage(ctx, &client.ListAllEventsParams{TenantID: new("")})
		_ = refusalIn(t, err)
	})

	t.Run("a refusal names its cause", func(t *testing.T) {
		_, err := api.Tenant("acme").CreateEndpoint(ctx, client.NewEndpointInput{URL: "ftp://127.0.0.1/"})
		refusal := refusalIn(t, err)
		if refusal.Status != 422 || refusal.Code != client.ErrorCodeUnsupportedScheme || refusal.Field != "url" || client.IsTemporary(err) {
			t.Errorf("got %+v", *refusal)
		}
	})
}

func answering(t *testing.T, handle http.HandlerFunc) *client.TenantClient {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return client.New(server.URL, "key", client.WithRetries(0), client.WithHTTPClient(server.Client())).Tenant("acme")
}

func TestAnswersThatAreNotUlaks(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{502, "<html>", "answered 502 Bad Gateway, and not as Ulak does"},
		{404, `{"message":"no"}`, "answered 404 Not Found, and not as Ulak does"},
		{307, "", "answered 307 Temporary Redirect, and not as Ulak does"},
		{200, "<html>", "is not Ulak's"},
		{200, "{}", "is not Ulak's"},
		{204, "", "is not Ulak's"},
	} {
		_, err := answering(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/elsewhere" {
				t.Error("a redirect was followed")
			}
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		}).Publish(t.Context(), anEvent)
		if refusal := refusalIn(t, err); !strings.Contains(refusal.Detail, c.want) || refusal.Status != c.status || refusal.Code != "" {
			t.Errorf("%d %s got %v", c.status, c.body, err)
		}
	}
	_, err := answering(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }).GetTenant(t.Context())
	if _, unanswered := errors.AsType[*client.ConnectionError](err); !unanswered || !client.IsTemporary(err) {
		t.Errorf("a broken connection got %v", err)
	}
}

func TestAnEmptyPageAndANewerServersValuesBreakNothing(t *testing.T) {
	const row = `{"id":"d1", "status":"teleported","novelty":{}}`
	pages := map[string]string{"": `{"data":[],"nextCursor":"2"}`, "2": `{"data":[` + row + `],"nextCursor":null,"more":1}`}
	tenant := answering(t, func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, pages[r.FormValue("cursor")]) })
	rows, err := client.Collect(tenant.ListDeliveries(t.Context(), nil))
	if err != nil || len(rows) != 1 || rows[0].Status != "teleported" || string(rows[0].JSON()) != row {
		t.Errorf("got %+v and %v", rows, err)
	}
}

func TestSecretsAreNotShown(t *testing.T) {
	for _, api := range []*client.Client{
		client.New("http://user:hush@127.0.0.1:1", "key"), client.New("hush", "http://127.0.0.1:1"),
		client.New("http://127.0.0.1:1", "hush\nhush", client.WithRetries(0)),
	} {
		_, err := api.GetBacklog(t.Context())
		if shown := fmt.Sprintf("%+v %#v %+v %v", api, *api, api.Tenant("a"), err); err == nil || strings.Contains(shown, "hush") {
			t.Errorf("got %s", shown)
		}
	}
}
