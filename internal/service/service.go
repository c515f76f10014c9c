// Package service holds Ulak's use cases. It is the one place where tenancy and permissions are enforced: every use
// case is a method of a handle, and a handle is had only by presenting a principal that is entitled to it.
package service

import (
	"cmp"
	"log/slog"
	"strings"
	"sync/atomic"

	"github.com/ulak-webhooks/ulak/internal/destination/kinds"
	"github.com/ulak-webhooks/ulak/internal/egress"
	"github.com/ulak-webhooks/ulak/internal/payload"
	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/store/history"
	"github.com/ulak-webhooks/ulak/internal/trace"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Options is what the use cases work with.
type Options struct {
	Store          *store.Store
	Profiles       *profile.Set
	DefaultProfile string
	Sender         kinds.Sender
	Blocked        webhook.Blocklist
	Limits         webhook.Limits
	Outboxes       []Outbox
	Log            *slog.Logger
	AuditLog       *slog.Logger // nil means Log
	Tracer         *trace.Tracer
	SendsMail      bool // there is a mail server

	TenantsTransform bool // tenants may set scripts too
	StrictCatalog    bool // a type that the catalog lacks is refused
	MostWaitingPolls int  // zero means no limit
}

// Service gives out the handles.
type Service struct {
	store          *store.Store
	profiles       *profile.Set
	defaultProfile string
	egress         *egress.Network
	kinds          kinds.Registry
	sender         kinds.Sender
	blocked        webhook.Blocklist
	limits         webhook.Limits
	outboxes       []Outbox
	blockedEvents  *blockedEvents
	auditLog       *slog.Logger
	tracer         *trace.Tracer
	rules          atomic.Pointer[catalogRules]
	pollPlaces     *pollPlaces
	sendsMail      bool

	scripts          payload.Scripts
	tenantsTransform bool
	strictCatalog    bool
}

// New returns a Service.
func New(o Options) *Service {
	return &Service{
		store: o.Store, profiles: o.Profiles, defaultProfile: o.DefaultProfile, egress: o.Sender.Network, kinds: o.Sender.Kinds,
		sender: o.Sender, blocked: o.Blocked, limits: o.Limits, outboxes: o.Outboxes,
		blockedEvents: &blockedEvents{log: o.Log, counts: map[string]int64{}}, auditLog: cmp.Or(o.AuditLog, o.Log), tracer: o.Tracer,
		pollPlaces: &pollPlaces{limit: o.MostWaitingPolls, byTenant: map[string]int{}}, sendsMail: o.SendsMail,
		scripts: o.Sender.Scripts, tenantsTransform: o.TenantsTransform, strictCatalog: o.StrictCatalog,
	}
}

// Limits returns the deployment's limits, so that a way in can refuse a body before reading it.
func (s *Service) Limits() webhook.Limits { return s.limits }

// The ways in page and filter with the store's own types, without depending on it.
type (
	// PageRequest asks for part of a list. A zero Limit means DefaultPageSize.
	PageRequest = store.PageRequest
	// Page is part of a list.
	Page[T any] = store.Page[T]
	// Period is a range of time.
	Period = store.Period
	// HistoryFilter narrows a list of events, deliveries or attempts.
	HistoryFilter = history.Filter
	// Attempt is an attempt on its own, outside its delivery.
	Attempt = history.Attempt
	// EventDelivery is a delivery with its whole event.
	EventDelivery = history.EventDelivery
	// TenantFilter narrows a list of tenants.
	TenantFilter = store.TenantFilter
)

// The sizes of a page.
const (
	DefaultPageSize = 50
	LargestPageSize = 250
)

func sized(request PageRequest) PageRequest {
	request.Limit = min(cmp.Or(max(request.Limit, 0), DefaultPageSize), LargestPageSize)
	return request
}

// oneOf reads a word in any letter case. The empty word is returned as it is.
func oneOf[W ~string](field string, word W, choices ...W) (W, error) {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
		if strings.EqualFold(strings.TrimSpace(string(word)), names[i]) {
			return choice, nil
		}
	}
	if word == "" {
		return "", nil
	}
	return "", webhook.Invalid("invalid_value", field, "%s must be one of %s, not %s",
		field, strings.Join(names, ", "), webhook.Quote(string(word)))
}

func checkPeriod(period Period) error {
	if !period.Since.IsZero() && !period.Until.IsZero() && period.Until.Before(period.Since) {
		return webhook.Invalid("invalid_period", "until", "until is before since; swap them")
	}
	return nil
}
