package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"time"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// sealedForLinks has no slash, so it differs from what any endpoint's credentials are bound to.
var sealedForLinks = []byte("portal link")

// linkClaims is all there is of a portal link: it is sealed into the token, and nothing is stored unless it is
// ended early. A tenant that is deleted and made again has another key, so its old links stay dead.
type linkClaims struct {
	Tenant    webhook.Key `json:"t"`
	ExpiresAt int64       `json:"e"` // in milliseconds
	ReadOnly  bool        `json:"r,omitempty"`
	Nonce     string      `json:"n"` // tells apart links that are otherwise alike, so that each can be ended alone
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
	return sealToken(s, linkClaims{tenant, link.ExpiresAt.UnixMilli(), link.ReadOnly, rand.Text()[:8]}, sealedForLinks), nil
}

// OpenLink returns what a token says, even if it has expired, or false if it is forged or ended or its tenant is gone.
func (s *Store) OpenLink(ctx context.Context, token string) (webhook.PortalLink, bool, error) {
	claims, genuine := openToken[linkClaims](s, token, sealedForLinks)
	if !genuine {
		return webhook.PortalLink{}, false, nil
	}
	tenantID, err := queryValue[string](ctx, s.db, `SELECT id FROM ulak.tenants WHERE key = $1 AND deleted_at = 0
		AND NOT EXISTS (SELECT 1 FROM ulak.ended_links WHERE hash = $2)`, claims.Tenant, linkHash(claims))
	return webhook.PortalLink{TenantID: tenantID, ExpiresAt: time.UnixMilli(claims.ExpiresAt).UTC(), ReadOnly: claims.ReadOnly}, tenantID != "", err
}

func linkHash(claims linkClaims) []byte {
	digest := sha256.Sum256([]byte(toJSON(claims)))
	return digest[:]
}

// EndLink stops a link from working before it expires.
func (s *Store) EndLink(ctx context.Context, token string) error {
	claims, genuine := openToken[linkClaims](s, token, sealedForLinks)
	if !genuine {
		return nil
	}
	return s.write(ctx, []string{deploymentLock}, func(_ context.Context, t *txn) error {
		t.later(`DELETE FROM ulak.ended_links WHERE expires_at < $1`, micros(t.now.Add(-time.Hour))) // nodes' clocks differ
		t.later(`INSERT INTO ulak.ended_links (hash, expires_at) VALUES ($1, $2) ON CONFLICT DO NOTHING`, linkHash(claims), claims.ExpiresAt*1000)
		return nil
	})
}
