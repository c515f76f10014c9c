package store_test

import (
	"context"
	"errors"
	"flag"
	"log/slog"
	"os"
	"reflect"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/ulak-webhooks/ulak/internal/pgtest"
	"github.com/ulak-webhooks/ulak/internal/seal"
	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/store/postgres"
	"github.com/ulak-webhooks/ulak/internal/store/sqlite"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func TestMain(m *testing.M) {
	// Several tests mostly wait, so more run at once than there are cores. The command line overrides this.
	_ = flag.Set("test.parallel", strconv.Itoa(cap(sites)))
	os.Exit(pgtest.Main(m))
}

// site is one empty database, and the settings of the next node to start on it.
type site struct {
	t       *testing.T
	folder  string // SQLite's
	url     string // PostgreSQL's, for nodes
	direct  string // the same, never through PgBouncer
	pooled  bool
	keys    []string
	blocked webhook.Blocklist
}

// sites keeps a machine with many cores within the server's connections.
var sites = make(chan struct{}, 5)

func onKinds(t *testing.T, test func(*testing.T, *site), kinds ...string) {
	t.Parallel()
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			sites <- struct{}{}
			t.Cleanup(func() { <-sites })
			s := &site{t: t, keys: []string{seal.NewKey()}, blocked: webhook.Blocklist{"auth.", "user.password"}}
			s.pooled = kind == "pgbouncer"
			if kind == "sqlite" {
				s.folder = t.TempDir()
			} else {
				s.use(borrowDatabase(t))
			}
			test(t, s)
		})
	}
}

func onEverySite(t *testing.T, test func(*testing.T, *site)) {
	onKinds(t, test, "sqlite", "postgres", "pgbouncer")
}

func onClusters(t *testing.T, test func(*testing.T, *site)) {
	onKinds(t, test, "postgres", "pgbouncer")
}

// everywhere runs a test on one node of each kind of database.
func everywhere(t *testing.T, test func(*testing.T, *node)) {
	onEverySite(t, func(t *testing.T, s *site) { test(t, s.start()) })
}

func (s *site) log() *slog.Logger { return slog.New(slog.NewTextHandler(s.t.Output(), nil)) }

func (s *site) database(migrate bool) (store.Database, error) {
	if s.folder != "" {
		return sqlite.Open(s.t.Context(), s.folder, migrate, s.log())
	}
	return postgres.Open(s.t.Context(), s.url, migrate, s.log())
}

func (s *site) tryStart() (*node, error) {
	db, err := s.database(true)
	if err != nil {
		return nil, err
	}
	n := &node{t: s.t, ctx: s.t.Context(), site: s, db: &faultyDatabase{Database: db}}
	n.Store, err = store.Open(n.ctx, n.db, store.Options{Keyring: must(seal.NewKeyring(s.keys))(s.t), Blocked: s.blocked, Log: s.log()})
	if err != nil {
		return nil, err
	}
	n.stop = sync.OnceFunc(func() {
		for _, lease := range n.leases {
			lease.Leave(context.Background())
		}
		if err := n.Close(); err != nil {
			s.t.Error(err)
		}
	})
	s.t.Cleanup(n.stop)
	return n, nil
}

func (s *site) start() *node {
	s.t.Helper()
	return must(s.tryStart())(s.t)
}

// connect opens a connection of the test's own, as another program that shares the database would.
func (s *site) connect() *pgx.Conn {
	s.t.Helper()
	conn := must(pgx.Connect(s.t.Context(), s.direct))(s.t)
	s.t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func errorOf[T any](_ T, err error) error { return err }

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// codeOf returns the code of a refusal, the text of another error, or "" for none.
func codeOf(err error) string {
	if refusal, ok := errors.AsType[*webhook.Error](err); ok {
		return refusal.Code
	} else if err != nil {
		return err.Error()
	}
	return ""
}

func refused(t *testing.T, err error, code string) {
	t.Helper()
	if codeOf(err) != code {
		t.Fatalf("got error %v, want %s", err, code)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting for %s", what)
		}
	}
}

// race runs n calls at once and counts how they ended, by codeOf.
func race(n int, call func(i int) error) map[string]int {
	var calls sync.WaitGroup
	errs := make([]error, n)
	for i := range n {
		calls.Go(func() { errs[i] = call(i) })
	}
	calls.Wait()
	codes := map[string]int{}
	for _, err := range errs {
		codes[codeOf(err)]++
	}
	return codes
}

func mapped[T, U any](items []T, f func(T) U) (all []U) {
	for _, item := range items {
		all = append(all, f(item))
	}
	return all
}

// allPages follows a list to its end.
func allPages[T any](t *testing.T, limit int, list func(store.PageRequest) (store.Page[T], error)) (all []T) {
	t.Helper()
	for request := (store.PageRequest{Limit: limit}); ; {
		page := must(list(request))(t)
		all, request.Cursor = append(all, page.Items...), page.Next
		if page.Next == "" {
			return all
		}
	}
}
