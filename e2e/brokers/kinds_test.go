package brokers

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/receiver"
)

// kindsUnderTest are the kinds that the binary can turn on. Each adds itself in its own file.
var kindsUnderTest []kindUnderTest

// kindUnderTest is what the tests that all kinds share need to know of one.
type kindUnderTest struct {
	name string
	// open makes an empty queue, bucket or topic. With restartable, the test may stop its server.
	open func(tb testing.TB, restartable bool) place
	// at returns valid settings that lead to a host:port on loopback, without TLS.
	at func(address string) destination.Settings
	// noHeaders is set if the signature's headers are not sent.
	noHeaders bool
	// unordered is set if the other side cannot say in which order messages came.
	unordered bool
}

// place is one queue, bucket or topic.
type place struct {
	settings destination.Settings
	// received returns the Header and Body of all that has come so far, read with the service's own client. Messages
	// with one ordering key are in the order of their arrival. It is called only while the server is up.
	received func() []destination.Message
	// stop ends the server as a crash would, and start brings it back with what it had confirmed.
	stop, start func()
}

func forEachKind(t *testing.T, test func(*testing.T, kindUnderTest)) {
	t.Parallel()
	for _, kind := range kindsUnderTest {
		t.Run(kind.name, func(t *testing.T) {
			t.Parallel()
			test(t, kind)
		})
	}
}

// addEndpoint gives a tenant an endpoint of the kind. Fields are more members of its JSON.
func (k kindUnderTest) addEndpoint(
	tb testing.TB, node *harness.Node, tenant string, to destination.Settings, fields ...string,
) harness.Endpoint {
	tb.Helper()
	config, _ := json.Marshal(to.Config)
	credentials, _ := json.Marshal(to.Credentials)
	fields = append(fields, fmt.Sprintf(`"kind":%q,"config":%s,"credentials":%s`, k.name, config, credentials))
	return harness.Decode[harness.Endpoint](tb,
		node.Do(http.MethodPost, harness.Tenant(tenant)+"/endpoints", "{"+strings.Join(fields, ",")+"}"))
}

// step is the data of an event: its place in the line of its ordering key.
type step struct {
	Key string
	N   int
}

// stepsIn verifies each message's signature, and returns its data.
func (k kindUnderTest) stepsIn(tb testing.TB, secret string, messages []destination.Message) (steps []step) {
	tb.Helper()
	verifier, err := receiver.New(receiver.Config{Secrets: []string{secret}, Tolerance: time.Hour})
	if err != nil {
		tb.Fatal(err)
	}
	for _, message := range messages {
		if _, err := verifier.Verify(message.Header, message.Body); err != nil && !k.noHeaders {
			tb.Fatalf("verifying %s with %v: %v", message.Body, message.Header, err)
		}
		var body struct{ Data step }
		if err := json.Unmarshal(message.Body, &body); err != nil {
			tb.Fatal(err)
		}
		steps = append(steps, body.Data)
	}
	return steps
}

func TestAKindHasTestsTheLogAndReplay(t *testing.T) {
	forEachKind(t, func(t *testing.T, kind kindUnderTest) {
		to := kind.open(t, false)
		node := harness.Start(t, "--destination="+kind.name)
		node.CreateEndpoint("acme", harness.NewReceiver(t, nil).URL)
		node.Publish("acme", "order.paid", `{"key":"before","n":1}`)
		endpoint := kind.addEndpoint(t, node, "acme", to.settings)
		path := harness.Tenant("acme") + "/endpoints/" + endpoint.ID

		node.Publish("acme", "order.paid", `{"key":"şğ <&> ✓","n":2}`)
		tested := harness.Decode[json.RawMessage](t, node.Do(http.MethodPost, path+"/test", `{}`))
		node.Do(http.MethodPost, path+"/replay", `{"which":"missing","since":"2020-01-01T00:00:00Z"}`)
		harness.Eventually(t, "the event, the test and the replay", func() bool { return len(to.received()) >= 3 })
		node.AwaitSettled("acme")

		steps := kind.stepsIn(t, endpoint.Secret, to.received())
		if len(steps) != 3 || !slices.Contains(steps, step{"before", 1}) || !slices.Contains(steps, step{"şğ <&> ✓", 2}) {
			t.Errorf("the other side has %v; the test send gave %s", steps, tested)
		}
		delivered := node.Deliveries("acme", "status=succeeded&endpointId="+endpoint.ID)
		log := harness.Decode[json.RawMessage](t, node.Do(http.MethodGet, harness.Tenant("acme")+"/deliveries/"+delivered[0].ID, ""))
		if !strings.Contains(string(log), `"url":"`+kind.name+`://127.0.0.1:`) {
			t.Errorf("the log does not say where the event went: %s", log)
		}
	})
}

// orderedLoad publishes steps for several ordering keys. It repeats each until it is acknowledged.
type orderedLoad struct {
	allowed      chan struct{}
	acknowledged atomic.Int64
	publishers   sync.WaitGroup

	mu   sync.Mutex
	last map[string]int
}

func startOrderedLoad(t *testing.T, node *harness.Node, keys int) *orderedLoad {
	load := &orderedLoad{allowed: make(chan struct{}, 1000), last: map[string]int{}}
	for k := range keys {
		key := fmt.Sprint("order ", k)
		load.publishers.Go(func() {
			n := 0
			for range load.allowed {
				n++
				body := fmt.Sprintf(`{"id":"e%d-%d","type":"order.paid","orderingKey":%q,"data":{"key":%[3]q,"n":%[2]d}}`, k, n, key)
				for t.Context().Err() == nil {
					response, _ := node.Try(http.MethodPost, harness.Tenant("acme")+"/events", body)
					if response.Status/100 == 2 {
						break
					}
					<-time.After(10 * time.Millisecond)
				}
				load.mu.Lock()
				load.last[key] = n
				load.mu.Unlock()
				load.acknowledged.Add(1)
			}
		})
	}
	return load
}

// publish starts that many more events, and returns once half of them are acknowledged.
func (l *orderedLoad) publish(t *testing.T, count int) {
	goal := l.acknowledged.Load() + int64(count/2)
	for range count {
		l.allowed <- struct{}{}
	}
	harness.Eventually(t, "publishes", func() bool { return l.acknowledged.Load() >= goal })
}

// finish returns the last step of each key.
func (l *orderedLoad) finish() map[string]int {
	close(l.allowed)
	l.publishers.Wait()
	return l.last
}

func TestNothingIsLostOrReorderedWhenTheBrokerAndUlakCrash(t *testing.T) {
	forEachKind(t, func(t *testing.T, kind kindUnderTest) {
		to := kind.open(t, true)
		node := harness.Start(t, "--destination="+kind.name)
		endpoint := kind.addEndpoint(t, node, "acme", to.settings, `"ordered":true,"timeout":"5s","retry":{"schedule":["1s"],"maxAttempts":50}`)
		attempted := func(status string) func() bool {
			return func() bool {
				return slices.ContainsFunc(node.Deliveries("acme", "status="+status), func(d harness.Delivery) bool { return d.AttemptCount > 0 })
			}
		}
		load := startOrderedLoad(t, node, 8)

		load.publish(t, 60)
		harness.Eventually(t, "a first delivery", attempted("succeeded"))
		load.publish(t, 40)
		node.Kill()
		node.Restart()
		load.publish(t, 40)
		to.stop()
		load.publish(t, 40)
		harness.Eventually(t, "a failed attempt", attempted("pending"))
		to.start()
		want := load.finish()
		// A successful test ends the breaker's wait, which is too long for this test.
		harness.Eventually(t, "a test send to succeed", func() bool {
			node.Do(http.MethodPost, harness.Tenant("acme")+"/endpoints/"+endpoint.ID+"/test", `{}`)
			<-time.After(200 * time.Millisecond)
			return len(node.Deliveries("acme", "status=pending")) == 0
		})

		arrived := map[string][]int{}
		for _, s := range kind.stepsIn(t, endpoint.Secret, to.received()) {
			arrived[s.Key] = append(arrived[s.Key], s.N)
		}
		for key, last := range want {
			got := arrived[key]
			if !kind.unordered && !slices.IsSorted(got) {
				t.Errorf("%s arrived out of order: %v", key, got)
			}
			slices.Sort(got)
			if len(slices.Compact(got)) != last {
				t.Errorf("%s has %d steps, and these arrived: %v", key, last, arrived[key])
			}
		}
	})
}

// silentServer accepts connections and never answers. It returns its address, and a count of them.
func silentServer(t *testing.T) (string, *atomic.Int64) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	accepted := new(atomic.Int64)
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			defer func() { _ = conn.Close() }()
			accepted.Add(1)
		}
	}()
	return listener.Addr().String(), accepted
}

// The hanging attempts outlast the test, so the others can only have arrived beside them.
func TestABrokerThatHangsHoldsUpNoOtherEndpoint(t *testing.T) {
	forEachKind(t, func(t *testing.T, kind kindUnderTest) {
		const events = 40
		silent, accepted := silentServer(t)
		to := kind.open(t, false)
		webhooks := harness.NewReceiver(t, nil)
		node := harness.Start(t, "--destination="+kind.name, "--max-in-flight=64")
		for range 10 {
			kind.addEndpoint(t, node, "acme", kind.at(silent), `"timeout":"2m"`)
		}
		node.CreateEndpoint("acme", webhooks.URL)
		kind.addEndpoint(t, node, "acme", to.settings)

		ids := []string{node.Publish("acme", "order.paid", `{}`)}
		harness.Eventually(t, "the hanging endpoints to connect", func() bool { return accepted.Load() >= 10 })
		for len(ids) < events {
			ids = append(ids, node.Publish("acme", "order.paid", `{}`))
		}
		webhooks.AwaitEvents(ids)
		harness.Eventually(t, "the healthy endpoint's events", func() bool { return len(to.received()) >= events })
	})
}

// BenchmarkKind publishes 1 KiB events in batches of 100, and ends when the last is delivered.
func BenchmarkKind(b *testing.B) {
	event := fmt.Sprintf(`{"tenantId":"acme","type":"order.paid","data":{"note":%q}}`, strings.Repeat("x", 1000))
	batch := `{"events":[` + strings.Repeat(event+",", 99) + event + `]}`
	for _, kind := range kindsUnderTest {
		b.Run(kind.name, func(b *testing.B) {
			node := harness.Start(b, "--destination="+kind.name)
			kind.addEndpoint(b, node, "acme", kind.open(b, false).settings)
			b.ResetTimer()
			batches := (b.N + 99) / 100
			for range batches {
				harness.Decode[json.RawMessage](b, node.Do(http.MethodPost, "/api/v1/events/batch", batch))
			}
			node.AwaitSettled("acme")
			b.StopTimer()
			b.ReportMetric(float64(100*batches)/b.Elapsed().Seconds(), "events/s")
			if failed := node.Deliveries("acme", "status=failed"); len(failed) > 0 {
				b.Errorf("%d deliveries failed", len(failed))
			}
		})
	}
}
