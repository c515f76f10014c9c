package auth

import (
	"strconv"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Visitor returns the caller who has come by a portal link.
func Visitor(link webhook.PortalLink) Principal {
	permission := webhook.PermissionManage
	if link.ReadOnly {
		permission = webhook.PermissionRead
	}
	// A link has no id, and its token is secret; its expiry tells it from the tenant's other links.
	subject := "portal:" + strconv.FormatInt(link.ExpiresAt.UnixMilli(), 10)
	return Principal{Subject: subject, TenantID: link.TenantID, Permissions: []webhook.Permission{permission}, IsVisitor: true}
}
