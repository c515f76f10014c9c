// Package apitest runs Ulak for black-box tests: a server on either store, a client that checks each answer against the
// OpenAPI document, and a receiver that records what it is sent.
package apitest

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http/httptest"
	"net/netip"
	"sync"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

const (
	// AdminKey is the operator's token, unless the configuration sets another.
	AdminKey = "the-admin-key-of-the-tests"

	encryptionKey = "AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8="

	// patience only bounds a test that is failing.
	patience = 30 * time.Second
)

// Main runs a package's tests; its TestMain must call it. No name resolves meanwhile, so that a URL such as
// https://h.example/ can be saved without a query leaving the machine.
func Main(m *testing.M) int {
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		return nil, errors.New("tests have no DNS")
	}}
	return pgtest.Main(m)
}

// Server is Ulak on a loopback port.
type Server struct {
	URL    string
	Ulak   *ulak.Ulak
	Config ulak.Config // give it to Start for a restart, or for another node

	stop func()
}

// Start serves and delivers until the test ends. Unless config says otherwise, the store is a new SQLite one, the log
// is discarded, and endpoints may reach loopback.
func Start(tb testing.TB, config ulak.Config) *Server {
	tb.Helper()
	s := Serve(tb, config)
	go func() { _ = s.Ulak.Run(context.Background()) }() // it fails only if the test has ended already
	return s
}

// Serve is Start without delivery.
func Serve(tb testing.TB, config ulak.Config) *Server {
	tb.Helper()
	if config.DataDir == "" {
		config.DataDir = tb.TempDir()
	}
	if config.EncryptionKeys == nil {
		config.EncryptionKeys = []string{encryptionKey}
	}
	if config.AllowNetworks == nil {
		config.AllowNetworks = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32"), netip.MustParsePrefix("::1/128")}
	}
	config.AdminKey, config.Logger = cmp.Or(config.AdminKey, AdminKey), cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	u, err := ulak.Open(tb.Context(), config)
	if err != nil {
		tb.Fatal(err)
	}
	web := httptest.NewServer(u.Handler())
	s := &Server{URL: web.URL, Ulak: u, Config: config, stop: sync.OnceFunc(func() {
		web.Close()
		if err := u.Close(); err != nil {
			tb.Error(err)
		}
	})}
	tb.Cleanup(s.stop)
	return s
}

// Stop waits for the attempts under way and closes the store.
func (s *Server) Stop() { s.stop() }

// OnEachStore runs a test against a new server on SQLite and another on PostgreSQL, in parallel with other tests.
func OnEachStore(t *testing.T, config ulak.Config, test func(*testing.T, *Server)) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		test(t, Start(t, config))
	})
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		config := config
		config.DatabaseURL = pgtest.URL(t)
		test(t, Start(t, config))
	})
}
