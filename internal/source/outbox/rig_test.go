package outbox

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/ulak-webhooks/ulak/internal/auth"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
	"github.com/ulak-webhooks/ulak/internal/seal"
	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/source"
	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/store/sqlite"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

var (
	quiet   = slog.New(slog.DiscardHandler)
	blocked = webhook.Blocklist{"auth."}
)

// rig is an application's database with an outbox, and a store to drain it into. Its events belong to the tenant acme.
type rig struct {
	*testing.T
	url     string // the application's
	route   string // the drainer's
	app     session
	outbox  *Outbox
	store   *store.Store
	intake  source.Intake
	drainer *drainer
}

// onEachRoute runs a test with a drainer that connects directly, and with one that goes through PgBouncer.
func onEachRoute(t *testing.T, test func(*rig)) {
	t.Parallel()
	t.Run("direct", func(t *testing.T) { test(directRig(t)) })
	t.Run("pgbouncer", func(t *testing.T) {
		url := pgtest.URL(t)
		test(newRig(t, url, pgtest.Pooled(t, url)))
	})
}

func directRig(t *testing.T) *rig {
	t.Parallel()
	url := pgtest.URL(t)
	return newRig(t, url, url)
}

func newRig(t *testing.T, url, route string) *rig {
	r := &rig{T: t, url: url, route: route, app: connect(t, url), outbox: open(t, route)}
	check(t, r.outbox.Install(t.Context()))

	db, err := sqlite.Open(t.Context(), t.TempDir(), true, slog.Default())
	check(t, err)
	keyring, err := seal.NewKeyring([]string{seal.NewKey()})
	check(t, err)
	r.store, err = store.Open(t.Context(), db, store.Options{
		Keyring: keyring, Blocked: webhook.Blocklist{"auth.", "user.password"}, Log: quiet,
	})
	check(t, err)
	t.Cleanup(func() { check(t, r.store.Close()) })
	r.intake, err = service.New(service.Options{Store: r.store, Blocked: blocked, Limits: webhook.DefaultLimits(), Log: quiet}).
		Publisher(auth.Principal{Permissions: []webhook.Permission{webhook.PermissionPublish}})
	check(t, err)
	r.drainer = r.outbox.newDrainer(r.intake)
	return r
}

func open(t *testing.T, url string) *Outbox {
	o, err := New(url, webhook.DefaultLimits(), quiet)
	check(t, err)
	t.Cleanup(o.Close)
	return o
}

// drain steps until the drainer would rest. No sweep comes to the rescue of a row that it passes over.
func (r *rig) drain() {
	r.Helper()
	for {
		r.drainer.sweptAt = time.Now()
		rest, err := r.drainer.step(r.Context())
		check(r.T, err)
		if rest > 0 {
			return
		}
	}
}

// events returns the ids of the stored events, in the order of their sequence.
func (r *rig) events() (ids []string) {
	r.Helper()
	for request := (store.PageRequest{Limit: 250}); ; {
		page, err := r.store.Events(r.Context(), store.HistoryFilter{TenantID: "acme"}, request)
		check(r.T, err)
		for _, event := range page.Items {
			ids = append(ids, event.ID)
		}
		request.Cursor = page.Next
		if page.Next == "" {
			slices.Reverse(ids)
			return ids
		}
	}
}

func (r *rig) event(id string) *webhook.Event {
	r.Helper()
	event, _, err := r.store.Event(r.Context(), "acme", id)
	check(r.T, err)
	return event
}

// wantEvents drains, and checks that the store then has just these events and the outbox nothing.
func (r *rig) wantEvents(ids ...string) {
	r.Helper()
	r.drain()
	if got := r.events(); !slices.Equal(got, ids) {
		r.Fatalf("the %d events are %.20q, want %d: %.20q", len(got), got[:min(len(got), 20)], len(ids), ids[:min(len(ids), 20)])
	}
	want(r.T, "rows left in the outbox", r.app.text(`SELECT count(*) FROM ulak.outbox`), "0")
}

func (r *rig) setAside() []webhook.SetAsideRow {
	r.Helper()
	rows, err := r.outbox.SetAsideRows(r.Context(), webhook.SetAsideQuery{Before: uuid.Max, Limit: 1000, ContentUpTo: 100})
	check(r.T, err)
	return rows
}

// session is a connection of the application's. A statement that waits for a lock fails.
type session struct {
	t    *testing.T
	conn *pgx.Conn
}

func connect(t *testing.T, url string) session {
	conn, err := pgx.Connect(t.Context(), url+"&lock_timeout=5s")
	check(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return session{t, conn}
}

func (r *rig) begin() session {
	s := connect(r.T, r.url)
	s.exec(`BEGIN`)
	return s
}

func (s session) exec(sql string, args ...any) {
	s.t.Helper()
	_, err := s.conn.Exec(s.t.Context(), sql, args...)
	check(s.t, err)
}

func (s session) text(sql string, args ...any) (value string) {
	s.t.Helper()
	check(s.t, s.conn.QueryRow(s.t.Context(), `SELECT (`+sql+`)::text`, args...).Scan(&value))
	return value
}

func (s session) publish(ids ...string) {
	s.t.Helper()
	s.exec(`SELECT ulak.publish('acme', 'order.created', '{}', id) FROM unnest($1::text[]) id`, ids)
}

func (s session) wantError(state, sql string) {
	s.t.Helper()
	_, err := s.conn.Exec(s.t.Context(), sql)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); !ok || refusal.Code != state {
		s.t.Errorf("%s: got %v, want SQLSTATE %s", sql, err, state)
	}
}

// intakeFunc is an intake for a source that keeps no bookmark.
func intakeFunc(publish func(context.Context, []*service.Offer) error) source.Intake {
	return publishOnly{publish: publish}
}

type publishOnly struct {
	source.Intake
	publish func(context.Context, []*service.Offer) error
}

func (p publishOnly) PublishEach(ctx context.Context, offers []*service.Offer) error {
	return p.publish(ctx, offers)
}

// turn takes one step, and waits for the runs that it started.
func (d *drainer) turn(ctx context.Context) error {
	_, err := d.step(ctx)
	return errors.Join(err, d.settle(ctx, d.turns.Finish()))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
