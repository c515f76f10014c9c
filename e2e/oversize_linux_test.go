package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ulak-webhooks/ulak/e2e/harness"
)

// procValue reads a number from one of the process's files in /proc.
func procValue(t *testing.T, node *harness.Node, file, name string) int {
	t.Helper()
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", node.PID(), file))
	found := regexp.MustCompile(name + `:\s+(\d+)`).FindSubmatch(text)
	if found == nil {
		t.Fatalf("%s has no %s: %v", file, name, err)
	}
	value, _ := strconv.Atoi(string(found[1]))
	return value
}

// capMemory makes the kernel refuse the node more than 256 MiB beyond what it has.
func capMemory(t *testing.T, node *harness.Node) {
	room := 256 << 20
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		room *= 5 // for the detector's shadow of the heap
	}
	most := uint64(procValue(t, node, "status", "VmData")<<10 + room)
	if err := unix.Prlimit(node.PID(), unix.RLIMIT_DATA, &unix.Rlimit{Cur: most, Max: most}, nil); err != nil {
		t.Fatal(err)
	}
}

// push goes on sending whatever the answer, as a careless client would, and returns the answer's status.
func push(t *testing.T, node *harness.Node, path, body string, times int, chunked bool) int {
	t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(node.URL(), "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close() }()
	_ = conn.SetDeadline(time.Now().Add(2 * time.Minute))
	go func() {
		framing, out := "Content-Length: "+strconv.Itoa(times*len(body)), io.Writer(conn)
		if chunked {
			framing, out = "Transfer-Encoding: chunked", httputil.NewChunkedWriter(conn)
		}
		_, err := fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: ulak\r\nAuthorization: Bearer %s\r\n"+
			"Content-Type: application/x-www-form-urlencoded\r\n%s\r\n\r\n", path, node.Token(), framing)
		for ; times > 0 && err == nil; times-- {
			_, err = io.WriteString(out, body)
		}
	}()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		t.Fatalf("%.60s: %v", path, err)
	}
	defer response.Body.Close()
	// The node reads on for a while after it has answered. Unless that is over, it counts against the next request.
	if response.Close {
		_, _ = io.Copy(io.Discard, conn)
	}
	return response.StatusCode
}

func TestTenTimesEachLimitIsRefusedUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	node, receiver := harness.Start(t), harness.NewReceiver(t, nil)
	tenant, app, batch := harness.Tenant("acme"), "/svix/api/v1/app/acme", "/api/v1/events/batch"
	endpoint := node.CreateEndpoint("acme", receiver.URL)
	portal := strings.TrimPrefix(harness.Decode[struct{ URL string }](t, node.Do(http.MethodPost, tenant+"/portal-links", "{}")).URL,
		node.URL())
	capMemory(t, node)
	letters := func(n int) string { return strings.Repeat("a", n) }
	list := func(item string, n int) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }

	refused := func(what string, status, mostRead int, send func() int) {
		t.Helper()
		began, before := time.Now(), procValue(t, node, "io", "rchar")
		got := send()
		read := procValue(t, node, "io", "rchar") - before
		t.Logf("%s: %d in %s, %d bytes read", what, got, time.Since(began).Round(100*time.Microsecond), read)
		// An envelope, and what net/http discards in the hope of keeping the connection.
		if slack := 1 << 20; got != status || read > mostRead+slack {
			t.Errorf("%s: %d after reading %d bytes, want %d after about %d", what, got, read, status, mostRead)
		}
	}
	for _, test := range []struct {
		path          string
		limit, status int
	}{
		{tenant + "/events", 1 << 20, 413}, {batch, 16 << 20, 413}, {"/api/v1/import", 16 << 20, 413}, {tenant + "/endpoints", 512 << 10, 413},
		{app + "/msg", 1 << 20, 413}, {app + "/endpoint", 512 << 10, 413}, {portal + "/new-endpoint", 1 << 20, 413},
		{"/console/sign-in", 1 << 20, 413},
	} {
		for _, chunked := range []bool{false, true} {
			refused(fmt.Sprintf("%.40s, chunked %t", test.path, chunked), test.status, test.limit, func() int {
				return push(t, node, test.path, letters(64<<10), 10*test.limit/(64<<10), chunked)
			})
		}
	}
	refused("headers", 431, 64<<10, func() int { return push(t, node, "/"+letters(640<<10), "", 0, false) })

	event, hook := `{"type":"a","data":1,`, `{"url":"`+receiver.URL+`",`
	for what, test := range map[string]struct {
		path, body string
		status     int
	}{
		"events in a batch": {batch, `{"events":` + list(`{"tenantId":"acme","type":"a","data":1}`, 10_000) + `}`, 413},
		"data in a batch":   {batch, `{"events":[{"tenantId":"acme","type":"a","data":"` + letters(10<<20) + `"}]}`, 413},
		"records":           {"/api/v1/import", `{"records":` + list(`{"record":"tenant","id":"a"}`, 5000) + `}`, 413},
		"empty records":     {"/api/v1/import", `{"records":` + list(`{}`, 1<<20) + `}`, 413},
		"millions of tags":  {batch, `{"events":[{"tags":` + list(`""`, 5<<20) + `}]}`, 422},
		"thousands in each": {batch,
			`{"events":` + list(`{"tenantId":"acme","type":"a","data":1,"tags":`+list(`""`, 5000)+`}`, 1000) + `}`, 422},
		"event type":            {tenant + "/events", `{"data":1,"type":"` + letters(2560) + `"}`, 422},
		"event id":              {tenant + "/events", event + `"id":"` + letters(1280) + `"}`, 422},
		"tenant id":             {harness.Tenant(letters(1280)) + "/events", event + `"id":"a"}`, 422},
		"tags":                  {tenant + "/events", event + `"tags":` + list(`"a"`, 100) + `}`, 422},
		"tag":                   {tenant + "/events", event + `"tags":["` + letters(1280) + `"]}`, 422},
		"channels":              {tenant + "/events", event + `"channels":` + list(`"a"`, 100) + `}`, 422},
		"channel":               {tenant + "/events", event + `"channels":["` + letters(1280) + `"]}`, 422},
		"URL":                   {tenant + "/endpoints", `{"url":"` + receiver.URL + "/" + letters(20480) + `"}`, 422},
		"an endpoint's headers": {tenant + "/endpoints", hook + `"headers":{"a":"` + letters(80<<10) + `"}}`, 422},
		"certificate":           {tenant + "/endpoints", hook + `"tls":{"ca":"` + letters(160<<10) + `"}}`, 422},
		"Svix event type":       {app + "/msg", `{"payload":{},"eventType":"` + letters(2560) + `"}`, 422},
		"Svix channels":         {app + "/msg", `{"payload":{},"eventType":"a","channels":` + list(`"a"`, 100) + `}`, 422},
		"Svix URL":              {app + "/endpoint", `{"url":"` + receiver.URL + "/" + letters(20480) + `"}`, 422},
	} {
		refused(what, test.status, len(test.body), func() int { return push(t, node, test.path, test.body, 1, false) })
	}

	// The operator's test sends are not counted, so these calls are made with a key that only manages tenants.
	manager := harness.Decode[struct{ Key string }](t, node.Do(http.MethodPost, "/api/v1/api-keys", `{"permissions":["webhooks:manage"]}`)).Key
	count := func(path, body string, calls, refusal int) (accepted int) {
		for range calls {
			if answer, err := node.As(manager).Try(http.MethodPost, path, body); err == nil && answer.Status < 300 {
				accepted++
			} else if answer.Status != refusal {
				t.Fatalf("%s: %d and %v, want %d", path, answer.Status, err, refusal)
			}
		}
		return accepted
	}
	if accepted := count(harness.Tenant("many")+"/endpoints", `{"kind":"pull"}`, 200, 422); accepted != 20 {
		t.Errorf("%d of 200 endpoints were accepted", accepted)
	}
	// A slow machine may get into a second minute.
	if accepted := count(tenant+"/endpoints/"+endpoint.ID+"/test", "", 600, 429); accepted < 60 || accepted > 120 {
		t.Errorf("%d of 600 test sends were accepted", accepted)
	}

	receiver.AwaitEvents([]string{node.Publish("acme", "still.serving", "1")})
	if stored := len(node.Deliveries("acme", "")); stored != 1 {
		t.Errorf("%d deliveries are stored, want only the last", stored)
	}
	t.Logf("peak resident memory: %d MiB", procValue(t, node, "status", "VmHWM")>>10)
	node.Stop()
}
