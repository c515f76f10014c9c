package jsonlines

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func TestMain(m *testing.M) { os.Exit(apitest.Main(m)) }

type testTenant struct {
	*client.Client
	ID string
}

func optionsFor(tenant testTenant) Options {
	return Options{Tenant: func() (string, error) { return tenant.ID, nil }, Progress: func(Tally, int64) {}}
}

func publish(t *testing.T, tenant testTenant, text string) (Tally, error) {
	return Publish(t.Context(), tenant.Client, strings.NewReader(text), optionsFor(tenant))
}

func expectTypes(t *testing.T, tenant testTenant, want ...string) {
	t.Helper()
	events, err := client.Collect(tenant.Tenant(tenant.ID).ListEvents(t.Context(), nil))
	var got []string
	for _, event := range slices.Backward(events) {
		got = append(got, event.Type)
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%s has the events %q (%v), want %q", tenant.ID, got, err, want)
	}
}

func TestPublishing(t *testing.T) {
	server := apitest.Serve(t, ulak.Config{Limits: ulak.Limits{BatchEvents: 100, BatchBytes: 16 << 10, DataBytes: 1 << 10}})
	api := client.New(server.URL, apitest.AdminKey)
	const a, b = `{"type":"a","data":1}`, `{"type":"b","data":2}`

	t.Run("a file is the same however it was saved", func(t *testing.T) {
		clean, tenant := a+"\n"+a+"\n"+b+"\n", testTenant{api, "saved"}
		crlf := strings.ReplaceAll(clean, "\n", "\r\n")
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
		for _, saved := range []string{clean, crlf, wide, "\uFEFF" + clean, strings.TrimSpace(clean), "\n" + strings.ReplaceAll(clean, "\n", " \n\t\n")} {
			if tally, err := publish(t, tenant, saved); err != nil || tally.Events != 3 {
				t.Errorf("%q gave %+v and %v", saved, tally, err)
			}
		}
		expectTypes(t, tenant, "a", "a", "b")
	})

	t.Run("a mended file is a rerun, and another file with a like line is not", func(t *testing.T) {
		tenant := testTenant{api, "files"}
		for _, text := range []string{a + "\n{\n" + b, a + "\n" + b, b + "\n" + a} {
			_, _ = publish(t, tenant, text)
		}
		expectTypes(t, tenant, "a", "b", "b", "a")
	})

	t.Run("the lines that another file has published are counted", func(t *testing.T) {
		tenant := testTenant{api, "repeats"}
		for repeats, text := range []string{a + "\n" + a, a + "\n" + b, a + "\n" + b} {
			if tally, err := publish(t, tenant, text); err != nil || tally.Events != 2 || tally.Repeats != repeats {
				t.Errorf("got %+v and %v, want %d repeats", tally, err, repeats)
			}
		}
		expectTypes(t, tenant, "a", "a", "b")
	})

	t.Run("a bad line is named, and only those before it are published", func(t *testing.T) {
		for i, bad := range [][2]string{
			{`{"type":"b","data":`, "not valid JSON"},
			{b + b, "not valid JSON"},
			{"[" + b + "]", "not an event"},
			{`{}`, "not an event"},
			{`{"type":"b","data":"` + "\xe9" + `"}`, "not valid UTF-8"},
			{`{"type":"b","data":1,"id":7}`, "id must be a string"},
			{`{"type":"b"}`, "data"},
			{`{"type":"b","data":1,"tag":"x"}`, `no field "tag"`},
			{`{"type":"b","data":"` + strings.Repeat("x", 2<<10) + `"}`, "max-data-size"},
			{`{"type":"b","data":"` + strings.Repeat("x", 20<<10) + `"}`, "max-batch-size"},
		} {
			tenant := testTenant{api, fmt.Sprint("bad", i)}
			tally, err := publish(t, tenant, a+"\n\n"+bad[0]+"\n"+b)
			if err == nil || !strings.HasPrefix(err.Error(), "line 3: ") || !strings.Contains(err.Error(), bad[1]) || tally.LastLine != 1 {
				t.Errorf("got %+v and %v, want line 3 and %q", tally, err, bad[1])
			}
			expectTypes(t, tenant, "a")
		}
	})

	t.Run("lines keep their order in batches that fit the server", func(t *testing.T) {
		var lines, types []string
		for i := range 300 {
			lines, types = append(lines, fmt.Sprintf(`{"type":"t%d","data":null}`, i)), append(types, fmt.Sprint("t", i))
		}
		if _, err := publish(t, testTenant{api, "many"}, strings.Join(lines, "\n")); err != nil {
			t.Error(err)
		}
		expectTypes(t, testTenant{api, "many"}, types...)
	})

	t.Run("a line's own fields count, and empty ones do not", func(t *testing.T) {
		const lines = `{"type":"a","data":1,"tenantId":"theirs"}
			{"type":"b","data":1,"id":"x"}
			{"type":"b","data":1,"id":"x"}
			{"type":"c","data":1,"id":"","idempotencyKey":null,"tenantId":null}`
		for range 2 {
			if _, err := publish(t, testTenant{api, "own"}, lines); err != nil {
				t.Error(err)
			}
		}
		expectTypes(t, testTenant{api, "theirs"}, "a")
		expectTypes(t, testTenant{api, "own"}, "b", "c")
	})

	t.Run("a pipe's line goes before the next comes", func(t *testing.T) {
		in, out := io.Pipe()
		o := optionsFor(testTenant{api, "pipe"})
		o.Progress = func(Tally, int64) { _ = out.Close() }
		go func() { _, _ = io.WriteString(out, a+"\n") }()
		if tally, err := Publish(t.Context(), api, in, o); err != nil || tally.Events != 1 {
			t.Errorf("got %+v and %v", tally, err)
		}
	})

	t.Run("a batch whose answer was lost goes again, with its data byte for byte", func(t *testing.T) {
		const data = `{"z":1.10, "z" : 9007199254740993,"s":"<\u00e9\ud800é>"}`
		var calls atomic.Int64
		proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if calls.Add(1) == 1 {
				body, _ := io.ReadAll(r.Body)
				if !strings.Contains(string(body), data) {
					t.Errorf("the batch is %s", body)
				}
				r.Body = io.NopCloser(strings.NewReader(string(body)))
				w.WriteHeader(http.StatusBadGateway)
				w = httptest.NewRecorder()
			}
			server.Ulak.Handler().ServeHTTP(w, r)
		}))
		defer proxy.Close()
		lossy := testTenant{client.New(proxy.URL, apitest.AdminKey), "lost"}
		if _, err := publish(t, lossy, `{"type":"a","data":`+data+`}`); err != nil || calls.Load() != 2 {
			t.Errorf("got %v after %d calls", err, calls.Load())
		}
		expectTypes(t, testTenant{api, "lost"}, "a")
	})
}
