package portal_test

import (
	"database/sql"
	"fmt"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

// BenchmarkPages serves whole pages of an endpoint that has had few deliveries, and of one that has had millions.
func BenchmarkPages(b *testing.B) {
	for _, deliveries := range []int{1_000, 2_000_000} {
		b.Run(fmt.Sprint(deliveries), func(b *testing.B) {
			s := apitest.Serve(b, ulak.Config{})
			c, v := s.Client(b), newVisitor(b)
			endpoint := "/endpoints/" + c.Endpoint("https://shop.example/").Text("id")
			writeHistory(b, filepath.Join(s.Config.DataDir, "ulak.db"), deliveries)
			link := newLink(c, "")
			for _, p := range []struct{ name, path, shows string }{
				{"list", "", "shop.example"}, {"charts", endpoint + "?window=30d", `<rect class="failed"`}, {"log", "/deliveries", "order.paid"},
			} {
				b.Run(p.name, func(b *testing.B) {
					v.get(link+p.path).want(http.StatusOK, p.shows)
					for b.Loop() {
						v.get(link + p.path).want(http.StatusOK)
					}
				})
			}
		})
	}
}

// writeHistory spreads deliveries to the only endpoint over 30 days, since sending them would take minutes.
func writeHistory(b *testing.B, file string, count int) {
	db, err := sql.Open("sqlite", file)
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	if _, err := db.ExecContext(b.Context(), fmt.Sprintf(`BEGIN;
		WITH RECURSIVE counted(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < %[1]d)
		INSERT INTO events (pos, tenant, sequence, id, type, occurred_at, delivery_count, data)
			SELECT unixepoch() * 1000000 - (%[1]d - n) * (2592000000000 / %[1]d), tenant, n, printf('e%%09d', n),
				'order.paid', 0, 1, X'7b7d' FROM counted, endpoints;
		INSERT INTO attempts (pos, endpoint, started_at, duration, status_code, url)
			SELECT pos, key, pos, 40000, iif(sequence %% 50, 200, 500), url FROM events, endpoints;
		INSERT INTO outcomes (pos, endpoint, status, reason, ended_at)
			SELECT pos, endpoint, iif(status_code = 200, 'succeeded', 'failed'), '', pos FROM attempts;
		INSERT INTO statistics SELECT endpoint, 3600000000, pos / 3600000000 * 3600000000,
			sum(status_code = 200), sum(status_code <> 200), count(*), sum(duration), max(duration)
			FROM attempts GROUP BY 3;
		COMMIT`, count)); err != nil {
		b.Fatal(err)
	}
}
