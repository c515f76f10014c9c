package portal

import (
	"cmp"

	"github.com/ulak-webhooks/ulak/internal/auth"
	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// The link's token is part of every page's path, so a visit needs neither cookies nor scripts.
var visitRoot = webhook.PortalPath("{token}")

var portalTabs = []tab{
	{Name: "endpoints", Path: ""},
	{Name: "deliveries", Path: "/deliveries"},
	{Name: "events", Path: "/events"},
	{Name: "catalog", Path: "/catalog"},
	{Name: "verify", Path: "/verify"},
	{Name: "contacts", Path: "/contacts"},
	{Name: "audit", Path: "/audit"},
}

// visit is an exchange with someone who has come by a link that still works.
type visit struct {
	*exchange
	principal auth.Principal
	reader    service.Reader
}

// page serves a GET of a path below the link.
func (s *server) page(path string, serve func(*visit) error) {
	s.handleVisit("GET "+visitRoot+path, serve)
}

// action serves a POST of a form to a path below the link, unless the link is read-only.
func (s *server) action(path string, serve func(*visit, service.Manager) error) {
	s.handleVisit("POST "+visitRoot+path, asManager(serve))
}

func asManager(serve func(*visit, service.Manager) error) func(*visit) error {
	return func(v *visit) error {
		manager, err := v.server.Service.Manager(v.principal, v.principal.TenantID)
		if err != nil {
			return err
		}
		return serve(v, manager)
	}
}

func (s *server) handleVisit(pattern string, serve func(*visit) error) {
	s.handle(pattern, func(x *exchange) error {
		x.allowFraming(s.frameAncestors)
		token := x.r.PathValue("token")
		link, err := s.Service.OpenPortalLink(x.ctx, s.Auth, token)
		if err != nil {
			return x.turnAway(err, link.ReturnURL)
		}
		v := &visit{exchange: x, principal: auth.Visitor(link)}
		x.ctx = service.ActingAs(x.ctx, v.principal, "portal")
		v.reader, err = s.Service.Reader(v.principal, link.TenantID)
		if err != nil {
			return err
		}
		tenant, err := v.reader.Tenant(x.ctx)
		if err != nil {
			return err
		}
		x.frame.Base = s.Prefix + webhook.PortalPath(token)
		x.caller = link.TenantID
		x.frame.Tabs = s.visitTabs()
		x.frame.Account = cmp.Or(tenant.Name, tenant.ID)
		x.frame.ReadOnly = link.ReadOnly
		x.frame.CanSend = !link.ReadOnly && !link.NoSends
		if link.SessionID != "" {
			x.frame.Console = link.ReturnURL
		}
		if !webhook.IsText(x.r.URL.Path) {
			return errNoPage
		}
		if err := x.guardForms(token); err != nil {
			return err
		}
		return serve(v)
	})
}
