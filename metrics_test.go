package ulak_test

import (
	"database/sql"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
	"github.com/ulak-webhooks/ulak/source"
)

func scrape(s *apitest.Server) string {
	answer := httptest.NewRecorder()
	s.Ulak.MetricsHandler().ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/", nil))
	return answer.Body.String()
}

// awaitMetrics waits until a scrape has a line that starts with each of the texts.
func awaitMetrics(t *testing.T, s *apitest.Server, starts ...string) {
	t.Helper()
	tick, deadline := time.Tick(20*time.Millisecond), time.Now().Add(90*time.Second)
	for _, start := range starts {
		for text := scrape(s); !strings.Contains(text, "\n"+start); text = scrape(s) {
			if (<-tick).After(deadline) {
				t.Fatalf("no line starts with %q in\n%s", start, text)
			}
		}
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

func promtool(t *testing.T, input string, args ...string) {
	t.Helper()
	if _, err := exec.LookPath("promtool"); err != nil {
		pgtest.Missing(t, "promtool")
	}
	command := exec.CommandContext(t.Context(), "promtool", args...)
	command.Stdin = strings.NewReader(input)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("promtool %v: %v\n%s", args, err, output)
	}
}

func TestMetricsCountWhatHappened(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{BlockedPrefixes: []string{"auth."}}, func(t *testing.T, s *apitest.Server) {
		c, good, bad := s.Client(t), apitest.NewReceiver(t), apitest.NewReceiver(t)
		bad.Answer(http.StatusInternalServerError)
		c.Endpoint(good.URL)
		c.Endpoint(bad.URL, `"retry":{"schedule":["1ms"],"maxAttempts":3}`)
		paused := c.Endpoint(good.URL).Text("id")
		c.Post("T/endpoints/"+paused+"/pause", "")
		for _, id := range []string{"a", "b", "b"} {
			c.Publish("order.paid", `"id":"`+id+`"`)
		}
		c.Publish("auth.login")
		awaitMetrics(t, s, "ulak_attempts_total{outcome=\"success\"} 2\n", "ulak_attempts_total{outcome=\"status\"} 6\n",
			"ulak_attempts_total{outcome=\"timeout\"} 0\n", "ulak_deliveries_total{status=\"failed\"} 2\n",
			"ulak_publishes_total{outcome=\"accepted\"} 2\n", "ulak_publishes_total{outcome=\"blocked\"} 1\n",
			"ulak_time_to_first_attempt_seconds_bucket{le=\"300\"} 4\n", "ulak_attempt_duration_seconds_count 8\n",
			"ulak_backlog_deliveries 2\n", "ulak_lease_valid 1\n", "ulak_store_up 1\n")

		text := c.Get("/metrics").Body
		if !strings.Contains(text, "\nulak_backlog_oldest_age_seconds ") || strings.Contains(text, "\nulak_backlog_oldest_age_seconds 0\n") {
			t.Error("the backlog has no age")
		}
		if strings.Contains(text, c.Tenant) || strings.Contains(text, paused) {
			t.Error("a metric names a tenant or an endpoint")
		}
		c.As("").Get("/metrics").Refused(http.StatusUnauthorized, "missing_token")
		c.As(c.Key("webhooks:manage")).Get("/metrics").Refused(http.StatusForbidden, "permission_denied")

		s.Stop()
		awaitMetrics(t, s, "ulak_store_up 0\n", "ulak_lease_valid 0\n")
	})
}

func TestRulesDashboardAndManualNameServedMetrics(t *testing.T) {
	t.Parallel()
	s := apitest.Serve(t, ulak.Config{DatabaseURL: pgtest.URL(t)})
	conn, err := pgx.Connect(t.Context(), s.Config.DatabaseURL)
	check(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(),
		`SELECT ulak.publish('acme', 'order.paid', '{}'); UPDATE ulak.outbox SET published_at = now() - interval '7000 seconds'`)
	check(t, err)
	awaitMetrics(t, s, "ulak_outbox_up 1\n", "ulak_outbox_lag_seconds 70")
	running := apitest.Start(t, ulak.Config{Sources: []source.Broker{idleBroker{}}})
	awaitMetrics(t, running, `ulak_source_backlog_messages{source="idle"} 3`)

	served := scrape(s) + scrape(running)
	manual, rules, dashboard := readFile(t, "docs/monitoring.md"), readFile(t, "monitoring/alerts.yml"),
		readFile(t, "monitoring/dashboard.json")
	want(t, "the dashboard is JSON", json.Valid([]byte(dashboard)), true)
	for _, name := range regexp.MustCompile(`\b(ulak|go|process)_\w+`).FindAllString(manual+rules+dashboard, -1) {
		if !regexp.MustCompile(`\n(# TYPE )?`+name+`[ {]`).MatchString(served) &&
			(runtime.GOOS == "linux" || !strings.HasPrefix(name, "process")) {
			t.Errorf("%s is not served", name)
		}
	}
	for _, found := range regexp.MustCompile(`# TYPE (ulak_\w+)|alert: (\w+)`).FindAllStringSubmatch(served+rules, -1) {
		if !strings.Contains(manual, "`"+found[1]+found[2]+"`") {
			t.Errorf("the manual lacks %s", found[1]+found[2])
		}
		if found[2] != "" && !strings.Contains(readFile(t, "monitoring/alerts_test.yml"), "alertname: "+found[2]+"\n") {
			t.Errorf("%s has no test", found[2])
		}
	}
	promtool(t, scrape(s), "check", "metrics")
	promtool(t, scrape(running), "check", "metrics")
}

// BenchmarkScrapeOfAMillionPending times a scrape that has to count the backlog.
func BenchmarkScrapeOfAMillionPending(b *testing.B) {
	for _, name := range []string{"sqlite", "pgx"} {
		b.Run(name, func(b *testing.B) {
			config := ulak.Config{DataDir: b.TempDir()}
			source, table := filepath.Join(config.DataDir, "ulak.db"), "queue"
			if name == "pgx" {
				config.DatabaseURL = pgtest.URL(b)
				source, table = config.DatabaseURL, "ulak.queue"
			}
			apitest.Serve(b, config).Stop()
			db, err := sql.Open(name, source)
			if err == nil {
				_, err = db.Exec(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000000)
					INSERT INTO ` + table + ` (endpoint, pos) SELECT 1, i FROM n`)
			}
			if err != nil || db.Close() != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				b.StopTimer()
				s := apitest.Serve(b, config)
				b.StartTimer()
				if !strings.Contains(scrape(s), "\nulak_backlog_deliveries 1e+06\n") {
					b.Fatal("the backlog was not counted")
				}
				b.StopTimer()
				s.Stop()
				b.StartTimer()
			}
		})
	}
}

func TestAlertRules(t *testing.T) {
	t.Parallel()
	promtool(t, "", "test", "rules", "monitoring/alerts_test.yml")
}
