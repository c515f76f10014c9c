package store

import (
	"context"
	"time"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// sealedForLinks has no slash, so it differs from what any endpoint's credentials are bound to.
var sealedForLinks = []byte("portal link")

// linkClaims is all there is of a portal link: it is sealed into the token, and nothing is stored. A tenant that is
// deleted and made again has another key, so its old links stay dead.
type linkClaims struct {
	Tenant    webhook.Key `json:"t"`
	ExpiresAt int64       `json:"e"` // in milliseconds
	ReadOnly  bool        `json:"r,omitempty"`
}

// SealLink returns the token of a portal link, creating the tenant if need be.
func (s *Store) SealLink(ctx context.Context, link webhook.PortalLink) (string, error) {
	tenant, err := tenantKey(ctx, s.db, link.TenantID)
	if err == nil && tenant == 0 {
		err = s.write(ctx, []string{link.TenantID}, func(ctx context.Context, t *txn) (err error) {
			tenant, _, err = t.findOrCreateTenant(ctx, link.TenantID)
			return err
		})
	}
	if err != nil {
		return "", err
	}
	return sealToken(s, linkClaims{tenant, link.ExpiresAt.UnixMilli(), link.ReadOnly}, sealedForLinks), nil
}

// OpenLink returns what a token says, even if it has expired, or false if it is forged or its tenant is gone.
func (s *Store) OpenLink(ctx context.Context, token string) (webhook.PortalLink, bool, error) {
	claims, genuine := openToken[linkClaims](s, token, sealedForLinks)
	if !genuine {
		return webhook.PortalLink{}, false, nil
	}
	tenantID, err := queryValue[string](ctx, s.db, `SELECT id FROM ulak.tenants WHERE key = $1 AND deleted_at = 0`, claims.Tenant)
	return webhook.PortalLink{TenantID: tenantID, ExpiresAt: time.UnixMilli(claims.ExpiresAt).UTC(), ReadOnly: claims.ReadOnly}, tenantID != "", err
}
