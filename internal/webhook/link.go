package webhook

import "time"

// PortalLink lets whoever holds its token into one tenant's portal for a while.
type PortalLink struct {
	TenantID  string
	ReadOnly  bool
	ExpiresAt time.Time
}

// PortalPath is where the portal opens for a link's token, below the public URL.
func PortalPath(token string) string { return "/portal/" + token }
