package service

import (
	"context"
	"net/url"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/internal/auth"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// DefaultLinkLife is how long a portal link works unless its maker says otherwise.
const DefaultLinkLife = time.Hour

const (
	longestLinkLife  = 7 * 24 * time.Hour
	longestLinkUser  = 256
	longestReturnURL = 2048
	mostFeatureFlags = 100
)

// LinkRequest describes a portal link to make.
type LinkRequest struct {
	Life         time.Duration // cut short if the caller's own access ends sooner
	User         string        // empty means the subject of the caller's JWT, if any
	ReturnURL    string
	ReadOnly     bool
	NoSends      bool // it allows no retry, replay or test
	OpensAPI     bool
	FeatureFlags []string
}

// LinkMaker makes links to one tenant's portal.
type LinkMaker struct{ Reader }

// LinkMaker needs webhooks:manage on the tenant, or support, whose links are read-only.
func (s *Service) LinkMaker(p auth.Principal, tenantID string) (LinkMaker, error) {
	if p.Can(webhook.PermissionSupport) {
		reader, err := s.Reader(p, tenantID)
		return LinkMaker{reader}, err
	}
	manager, err := s.Manager(p, tenantID)
	return LinkMaker(manager), err
}

// checkSupport keeps support from changing anything by a link, or by making one, which would create its tenant.
func (m LinkMaker) checkSupport(ctx context.Context, request LinkRequest) error {
	if m.caller.Can(webhook.PermissionManage) {
		return nil
	}
	if !request.ReadOnly {
		return webhook.Errorf(webhook.KindForbidden, "permission_denied",
			"support can make only read-only links; set readOnly, or use a token with the permission webhooks:manage")
	}
	_, err := m.Tenant(ctx)
	return err
}

// CreatePortalLink returns a link to the tenant's portal and its token, which belongs in webhook.PortalPath.
func (m LinkMaker) CreatePortalLink(ctx context.Context, request LinkRequest) (link webhook.PortalLink, token string, err error) {
	if err := m.mayManageLinks(); err != nil {
		return link, "", err
	}
	if err := m.checkSupport(ctx, request); err != nil {
		return link, "", err
	}
	if request.Life <= 0 || request.Life > longestLinkLife {
		longest := webhook.Duration(longestLinkLife)
		return link, "", webhook.Invalid("invalid_value", "expiresIn", "expiresIn must be more than 0s and at most %s", longest)
	}
	token = auth.NewLinkToken()
	link = webhook.PortalLink{
		ID: webhook.NewID(), TenantID: m.tenantID, User: strings.TrimSpace(request.User), ReturnURL: strings.TrimSpace(request.ReturnURL),
		ReadOnly: request.ReadOnly, NoSends: request.NoSends, OpensAPI: request.OpensAPI,
		Maker: m.caller.MakerOf(token), SessionID: m.caller.SessionID, ExpiresAt: m.caller.EndOf(request.Life),
	}
	if link.User == "" && checkLinkUser(m.caller.User) == nil {
		link.User = m.caller.User
	}
	if err := checkLinkUser(link.User); err != nil {
		return link, "", err
	}
	if err := checkReturnURL(link.ReturnURL); err != nil {
		return link, "", err
	}
	link.FeatureFlags, err = tidyFeatureFlags(request.FeatureFlags)
	if err != nil {
		return link, "", err
	}
	if err := m.service.store.CreateLink(ctx, link, auth.Hash(token)); err != nil {
		return link, "", err
	}
	m.service.audit(m.actor, "link.created", "tenant", m.tenantID, "visitor", auth.Visitor(link).Subject, "readOnly", link.ReadOnly)
	return link, token, nil
}

func (r Reader) mayManageLinks() error {
	if r.caller.IsVisitor {
		return webhook.Errorf(webhook.KindForbidden, "permission_denied",
			"a portal visit cannot make links, or it would never end; use an API key or a JWT")
	}
	if r.tenantID == webhook.OperatorTenant {
		return webhook.Errorf(webhook.KindForbidden, "permission_denied",
			"the tenant %s has no portal, since only the operator can reach it; use the API or the commands", r.tenantID)
	}
	return nil
}

func checkLinkUser(user string) error { return webhook.CheckLabel("user", user, longestLinkUser) }

func checkReturnURL(text string) error {
	if err := webhook.CheckLabel("returnUrl", text, longestReturnURL); err != nil || text == "" {
		return err
	}
	// Browsers take a backslash for a slash, which would make a host of a path.
	parsed, err := url.Parse(text)
	if err == nil && parsed.User == nil && !strings.Contains(text, `\`) {
		isWeb := (parsed.Scheme == "https" || parsed.Scheme == "http") && parsed.Hostname() != ""
		isPath := strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "//")
		if isWeb || isPath {
			return nil
		}
	}
	return webhook.Invalid("invalid_url", "returnUrl",
		"returnUrl must be an https:// or http:// URL without a user name, or a path, as in https://app.example.com/webhooks")
}

func tidyFeatureFlags(given []string) (flags []string, err error) {
	if len(given) > mostFeatureFlags {
		return nil, webhook.Invalid("limit_exceeded", "featureFlags",
			"a link can have %d feature flags; this has %d", mostFeatureFlags, len(given))
	}
	for _, flag := range given {
		flag = strings.TrimSpace(flag)
		if err := webhook.CheckAlias("featureFlags", flag); err != nil {
			return nil, err
		}
		if flag != "" {
			flags = append(flags, flag)
		}
	}
	return flags, nil
}

// OpenPortalLink returns the link that a token stands for, if it and its maker still work. Otherwise the refusal is of
// KindUnauthenticated, never holds the token, and comes with a link that has at most its ReturnURL.
func (s *Service) OpenPortalLink(ctx context.Context, makers *auth.Authenticator, token string) (webhook.PortalLink, error) {
	link, found, err := s.store.LinkByHash(ctx, auth.Hash(token))
	if err != nil {
		return webhook.PortalLink{}, err
	}
	ended := webhook.PortalLink{ReturnURL: link.ReturnURL}
	switch {
	case !found:
		return ended, webhook.Errorf(webhook.KindUnauthenticated, "invalid_link", "the link is not valid; ask for a new one")
	case !time.Now().Before(link.ExpiresAt):
		return ended, webhook.Errorf(webhook.KindUnauthenticated, "link_expired", "the link has expired; ask for a new one")
	case link.Revoked:
		return ended, webhook.Errorf(webhook.KindUnauthenticated, "link_ended", "the link has been ended; ask for a new one")
	}
	err = makers.CheckMaker(ctx, link.Maker, token)
	if webhook.KindOf(err) == webhook.KindUnauthenticated {
		return ended, webhook.Errorf(webhook.KindUnauthenticated, "link_ended",
			"the link has ended with the key that made it; ask for a new one")
	}
	if err != nil {
		return webhook.PortalLink{}, err
	}
	return link, nil
}

// RevokePortalLink ends one of the tenant's links, on every node.
func (m Manager) RevokePortalLink(ctx context.Context, id string) error {
	if err := m.mayManageLinks(); err != nil {
		return err
	}
	return m.service.revokeLink(ctx, m.actor, m.tenantID, strings.ToLower(id))
}

// RevokePortalLinks ends a user's links, or all of the tenant's if user is nil.
func (m Manager) RevokePortalLinks(ctx context.Context, user *string) error {
	if err := m.mayManageLinks(); err != nil {
		return err
	}
	var name string
	if user != nil {
		name = strings.TrimSpace(*user)
		// Taking an empty name for none would turn an unset variable into the end of everyone's visit.
		if name == "" {
			return webhook.Invalid("invalid_value", "user", "user is empty; name one, or leave it out to end all of the tenant's links")
		}
	}
	if err := checkLinkUser(name); err != nil {
		return err
	}
	if err := m.service.store.RevokeLinks(ctx, m.tenantID, name, 0); err != nil {
		return err
	}
	m.service.audit(m.actor, "link.revoked", "tenant", m.tenantID, "user", name)
	return nil
}

// ExpirePortalLinks ends the links of some users, or without any all of the tenant's, once grace has passed.
func (m Manager) ExpirePortalLinks(ctx context.Context, users []string, grace time.Duration) error {
	const mostUsers = 1000
	if err := m.mayManageLinks(); err != nil {
		return err
	}
	if len(users) > mostUsers {
		return webhook.Invalid("limit_exceeded", "sessionIds", "one call can end %d sessions; this names %d", mostUsers, len(users))
	}
	var names []string
	for _, user := range users {
		name := strings.TrimSpace(user)
		if name == "" {
			return webhook.Invalid("invalid_value", "sessionIds", "a session id is empty; name one, or leave sessionIds out to end all")
		}
		if err := webhook.CheckLabel("sessionIds", name, longestLinkUser); err != nil {
			return err
		}
		names = append(names, name)
	}
	if names == nil {
		names = []string{""} // everyone's
	}
	for _, name := range names {
		if err := m.service.store.RevokeLinks(ctx, m.tenantID, name, grace); err != nil {
			return err
		}
		m.service.audit(m.actor, "link.revoked", "tenant", m.tenantID, "user", name)
	}
	return nil
}

// LogOut ends the link by which the caller has come.
func (s *Service) LogOut(ctx context.Context, p auth.Principal) error {
	if !p.IsVisitor {
		return webhook.Errorf(webhook.KindForbidden, "permission_denied",
			"only the token of a portal link can be logged out; to end an API key, revoke it")
	}
	return s.revokeLink(ctx, p.Subject, p.TenantID, p.LinkID)
}

func (s *Service) revokeLink(ctx context.Context, actor, tenantID, id string) error {
	if err := s.store.RevokeLink(ctx, tenantID, id); err != nil {
		return err
	}
	s.audit(actor, "link.revoked", "tenant", tenantID, "link", id)
	return nil
}
