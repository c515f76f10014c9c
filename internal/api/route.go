package api

import (
	"cmp"
	"context"
	"net/http"
	"reflect"

	"github.com/ulak-webhooks/ulak/internal/auth"
	"github.com/ulak-webhooks/ulak/internal/jsonhttp"
	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// operation is what a route declares of itself.
type operation struct {
	id, method, path string
	tag, summary     string
	status           int // of success; 200 unless set, or 204 if there is no response body
	query            []parameter
	choices          map[string][]string // the values of the query parameters that have few
	headers          []parameter
	answerHeaders    []parameter  // of a success; each is a count
	dryRun           reflect.Type // what a dry run answers with, as 200
	bodyOptional     bool
	bodyLimit        jsonhttp.Limit
}

// description is an operation with what its types say of it.
type description struct {
	operation
	permission webhook.Permission
	in, out    reflect.Type // nil without a body
}

// none stands for no body.
type none struct{}

// access gets from the service the handle that a route works through.
type access[H any] struct {
	permission webhook.Permission // for the OpenAPI document only
	obtain     func(*service.Service, auth.Principal, *http.Request) (H, error)
}

var (
	asReader = access[service.Reader]{webhook.PermissionRead, func(
		s *service.Service, p auth.Principal, r *http.Request,
	) (service.Reader, error) {
		return s.Reader(p, tenantOf(p, r))
	}}
	asManager = access[service.Manager]{webhook.PermissionManage, func(
		s *service.Service, p auth.Principal, r *http.Request,
	) (service.Manager, error) {
		return s.Manager(p, tenantOf(p, r))
	}}
	asPublisher = access[service.Publisher]{webhook.PermissionPublish, func(
		s *service.Service, p auth.Principal, r *http.Request,
	) (service.Publisher, error) {
		if tenantID := r.PathValue("tenant"); tenantID != "" {
			return s.Publisher(p, tenantID)
		}
		return s.Publisher(p)
	}}
	asCatalogReader = access[service.Catalog]{webhook.PermissionRead, func(
		s *service.Service, p auth.Principal, _ *http.Request,
	) (service.Catalog, error) {
		return s.Catalog(p)
	}}
	asSupport = access[service.Support]{webhook.PermissionSupport, func(
		s *service.Service, p auth.Principal, r *http.Request,
	) (service.Support, error) {
		if tenantID := r.PathValue("tenant"); tenantID != "" {
			return s.Support(p, tenantID)
		}
		return s.Support(p)
	}}
	asOperator = access[service.Operator]{webhook.PermissionOperator, func(
		s *service.Service, p auth.Principal, r *http.Request,
	) (service.Operator, error) {
		if tenantID := r.PathValue("tenant"); tenantID != "" {
			return s.Operator(p, tenantID)
		}
		return s.Operator(p)
	}}
)

const tenantHeader = "Ulak-Tenant"

func tenantOf(p auth.Principal, r *http.Request) string {
	return cmp.Or(r.PathValue("tenant"), r.Header.Get(tenantHeader), p.TenantID)
}

// request is a call whose caller has been let in and whose query has been read.
type request struct {
	*http.Request
	query
	answerHeader http.Header
	dryRunAnswer any // of the operation's dryRun type; it is sent in place of the handler's answer
}

// add serves an operation. The caller is checked before any of its input is looked at.
func add[H, In, Out any](s *server, op operation, who access[H], handler func(context.Context, H, *request, *In) (Out, error)) {
	d := description{operation: op, permission: who.permission, in: bodyType[In](), out: bodyType[Out]()}
	d.status = cmp.Or(op.status, http.StatusOK)
	if d.out == nil {
		d.status = http.StatusNoContent
	}
	s.routes = append(s.routes, d)

	serve := func(w http.ResponseWriter, call *request) (out Out, err error) {
		r := call.Request
		principal, err := s.Auth.Authenticate(r.Context(), jsonhttp.BearerToken(r))
		if err != nil {
			return out, err
		}
		handle, err := who.obtain(s.Service, principal, r)
		if err != nil {
			return out, err
		}
		if !webhook.IsText(r.URL.Path) {
			return out, webhook.NotFound("route", r.URL.Path)
		}
		call.query, err = readQuery(r.URL.RawQuery, op.query)
		if err != nil {
			return out, err
		}
		release, err := s.Bodies.Admit(w, r, cmp.Or(principal.TenantID, r.PathValue("tenant"), principal.Subject), op.bodyLimit)
		if err != nil {
			return out, err
		}
		defer release()
		var in In
		if limited, ok := any(&in).(interface{ limitTo(webhook.Limits) }); ok {
			limited.limitTo(s.Service.Limits())
		}
		if err := readBody(r, &in, op.bodyLimit, op.bodyOptional || d.in == nil); err != nil {
			return out, err
		}
		return handler(service.ActingAs(r.Context(), principal, "api"), handle, call, &in)
	}
	s.handle(op.method, op.path, func(w http.ResponseWriter, r *http.Request) {
		call := &request{Request: r, answerHeader: w.Header()}
		out, err := serve(w, call)
		switch {
		case err != nil:
			s.refuse(w, r, err)
		case call.dryRunAnswer != nil:
			if err := jsonhttp.Send(w, http.StatusOK, jsonType, &call.dryRunAnswer); err != nil {
				s.refuse(w, r, err)
			}
		case d.out == nil:
			w.WriteHeader(d.status)
		default:
			if err := jsonhttp.Send(w, d.status, jsonType, &out); err != nil {
				s.refuse(w, r, err)
			}
		}
	})
}

func bodyType[T any]() reflect.Type {
	if t := reflect.TypeFor[T](); t != reflect.TypeFor[none]() {
		return t
	}
	return nil
}
