// Package api is the HTTP API. Each route is declared once, and that declaration gives its handler, the access it
// needs and its part of the OpenAPI document.
package api

import (
	"context"
	"log/slog"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/ulak-webhooks/ulak/internal/auth"
	"github.com/ulak-webhooks/ulak/internal/jsonhttp"
	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

const (
	root       = "/api/v1"
	tenantRoot = root + "/tenants/{tenant}"
)

// Options is what the API works with.
type Options struct {
	Service *service.Service
	Auth    *auth.Authenticator
	Bodies  *jsonhttp.Budget
	Ready   func(context.Context) error
	Metrics http.Handler
	Log     *slog.Logger

	// PublicURL starts every portal link. If it is empty, the address that the caller used does.
	PublicURL string
}

type server struct {
	Options
	mux     *http.ServeMux
	methods map[string][]string // by path
	routes  []description
}

// New returns the handler of the API, the OpenAPI document and the health checks.
func New(options Options) http.Handler {
	s := &server{Options: options, mux: http.NewServeMux(), methods: map[string][]string{}}
	s.addTenantRoutes()
	s.addEndpointRoutes()
	s.addDestinationRoutes()
	s.addFilterRoutes()
	s.addTransformationRoute()
	s.addPullRoutes()
	s.addSubscriptionRoutes()
	s.addPublishRoutes()
	s.addEventRoutes()
	s.addErasureRoutes()
	s.addRekeyRoute()
	s.addDeliveryRoutes()
	s.addReplayRoutes()
	s.addStatisticsRoutes()
	s.addIncidentRoute()
	s.addCatalogRoutes()
	s.addImportRoutes()
	s.addKeyRoutes()
	s.addPortalLinkRoutes()
	s.addContactRoutes()
	s.addOutboxRoutes()
	s.addAuditRoutes()

	document := sync.OnceValues(func() ([]byte, error) { return openAPI(s.routes, s.Service.Kinds()).MarshalJSON() })
	s.handle(http.MethodGet, root+"/openapi.json", func(w http.ResponseWriter, r *http.Request) {
		text, err := document()
		if err != nil {
			s.refuse(w, r, err)
			return
		}
		jsonhttp.SendText(w, http.StatusOK, jsonType, text)
	})
	s.handle(http.MethodGet, "/healthz", func(w http.ResponseWriter, _ *http.Request) {
		jsonhttp.SendText(w, http.StatusOK, jsonType, []byte(`{"status":"ok"}`))
	})
	s.handle(http.MethodGet, "/readyz", s.serveReadiness)
	s.handle(http.MethodGet, "/metrics", s.serveMetrics)
	s.mux.HandleFunc("/", s.refuseRoute)
	return s
}

// ServeHTTP keeps the mux from redirecting to a tidied path, which is another route: with an empty tenant id,
// /tenants//events would be read as the tenant "events".
func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if asked := r.URL.EscapedPath(); asked != path.Clean(asked) {
		s.refuseRoute(w, r)
		return
	}
	s.mux.ServeHTTP(w, r)
}

func (s *server) refuseRoute(w http.ResponseWriter, r *http.Request) {
	s.refuse(w, r, webhook.Errorf(webhook.KindNotFound, "route_not_found",
		"there is no route %s; check for an empty id or a stray slash (write one in a name as %%2F), and see %s/openapi.json",
		webhook.Quote(r.URL.Path), root))
}

func (s *server) handle(method, route string, handler http.HandlerFunc) {
	s.mux.HandleFunc(method+" "+route, handler)
	s.methods[route] = append(s.methods[route], method)
	if len(s.methods[route]) > 1 {
		return
	}
	s.mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
		allowed := strings.Join(s.methods[route], ", ")
		w.Header().Set("Allow", allowed)
		sendProblem(w, wire.Problem{Status: http.StatusMethodNotAllowed, Code: "method_not_allowed",
			Detail: "this route takes " + allowed + ", not " + webhook.Quote(r.Method)})
	})
}

func (s *server) serveReadiness(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), 2*time.Second)
	defer cancel()
	if err := s.Ready(ctx); err != nil {
		s.refuse(w, r, webhook.Unavailable(err))
		return
	}
	jsonhttp.SendText(w, http.StatusOK, jsonType, []byte(`{"status":"ready"}`))
}
