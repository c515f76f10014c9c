// Package portal serves the pages of the tenants' portal and of the operator's console.
//
// A page is a Go file and a template of the same name. Every file in templates/partials, locales and assets is picked up.
package portal

import (
	"log/slog"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/internal/auth"
	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Options is what the portal works with.
type Options struct {
	Service   *service.Service
	Auth      *auth.Authenticator
	Prefix    string // the escaped path of the public URL, without a final slash
	HTTPS     bool   // whether the public URL is an https one
	Settings  Settings
	Log       *slog.Logger
	PauseHold time.Duration
	Next      http.Handler // serves every path that is not the portal's
}

type server struct {
	Options
	mux            *http.ServeMux
	brand          brand
	frameAncestors string
}

var errNoPage = webhook.Errorf(webhook.KindNotFound, "not_found", "there is no such page")

// New returns the handler of /portal and /console, or an error that names the setting at fault.
func New(options Options) (_ http.Handler, err error) {
	s := &server{Options: options, mux: http.NewServeMux()}
	if s.frameAncestors, err = frameAncestors(options.Settings.FrameOrigins); err != nil {
		return nil, err
	}
	if err := s.loadAssets(); err != nil {
		return nil, err
	}
	s.addEndpointPages()
	s.addEndpointActions()
	s.addHistoryPages()
	s.page("/catalog", showCatalog)
	s.page("/verify", showVerification)
	s.addConsole()

	s.page("/{rest...}", func(*visit) error { return errNoPage })
	s.handle("/", func(*exchange) error { return errNoPage })
	return s, nil
}

// ServeHTTP takes paths with and without the prefix, since some proxies strip it and some do not.
func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	asked := r.URL.EscapedPath()
	if rest, found := strings.CutPrefix(asked, s.Prefix); found && isOurs(rest) {
		asked = rest
	}
	if !isOurs(asked) {
		s.Next.ServeHTTP(w, r)
		return
	}
	// The mux would redirect an untidy path, and lose the prefix.
	tidy, err := r.URL.Parse(path.Clean(asked))
	if err != nil {
		s.Next.ServeHTTP(w, r)
		return
	}
	r = r.Clone(r.Context())
	r.URL.Path, r.URL.RawPath = tidy.Path, tidy.RawPath
	s.mux.ServeHTTP(w, r)
}

func isOurs(asked string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(asked, "/"), "/")
	return first == "portal" || first == "console"
}
