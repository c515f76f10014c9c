package receiver_test

import (
	"context"
	"database/sql"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"github.com/ulak-webhooks/ulak/internal/apitest"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/receiver"
)

// Each secret fits every built-in profile.
const (
	secret      = "MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY="
	otherSecret = "ZmVkY2JhOTg3NjU0MzIxMGZlZGNiYTk4NzY1NDMyMTA="
	data        = `{"z":1, "id":"inner","s":"<b>&é İıŞğ 🎉\u0000","i":9007199254740993}`
)

var occurredAt = time.Date(2026, time.January, 2, 3, 4, 5, 678_901_000, time.UTC)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	os.Exit(apitest.Main(m))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// signed returns the request that Ulak would send to a receiver with config.
func signed(config receiver.Config, sentAt time.Time) (http.Header, []byte) {
	format, _ := must(profile.Load(config.ProfilesTOML)).Get(config.Profile)
	message := profile.Message{
		Event:      &webhook.Event{TenantID: "acme", ID: "evt_1", Type: "order.paid", Data: []byte(data), Sequence: 42, OccurredAt: occurredAt},
		DeliveryID: "dlv-1",
		SentAt:     sentAt,
	}
	body, header := format.Body(message), http.Header{}
	for name, values := range must(format.Headers(message, body, config.Secrets)) {
		header.Set(name, values[0])
	}
	return header, body
}

func configOf(profile string) receiver.Config {
	return receiver.Config{Profile: profile, Secrets: []string{secret}}
}

// onEachDatabase gives a test a database with the table effects, which has no constraint that could hide a repeat.
func onEachDatabase(t *testing.T, test func(*testing.T, *sql.DB)) {
	for _, driver := range []string{"sqlite", "pgx"} {
		t.Run(driver, func(t *testing.T) {
			source := filepath.Join(t.TempDir(), "app.db") + "?_pragma=busy_timeout(60000)&_pragma=journal_mode(wal)"
			if driver == "pgx" {
				source = pgtest.URL(t)
			}
			db := must(sql.Open(driver, source))
			t.Cleanup(func() { _ = db.Close() })
			must(db.Exec(`CREATE TABLE effects (name TEXT)`))
			test(t, db)
		})
	}
}

func takeEffect(ctx context.Context, tx *sql.Tx, event receiver.Event) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO effects VALUES ($1)`, event.ID)
	return err
}

func named(id string) receiver.Event { return receiver.Event{Key: id, ID: id} }

func count(db *sql.DB, from string) (rows int) {
	err := db.QueryRow(`SELECT count(*) FROM ` + from).Scan(&rows)
	return must(rows, err)
}

func wantEffects(t *testing.T, db *sql.DB, want ...string) {
	t.Helper()
	rows := must(db.Query(`SELECT name FROM effects`))
	defer rows.Close()
	var got []string
	for rows.Next() {
		var name string
		check(t, rows.Scan(&name))
		got = append(got, name)
	}
	check(t, rows.Err())
	slices.Sort(got)
	if !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("the effects are %q, want %q", got, want)
	}
}
