package egress

import (
	"context"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const saveLookupTimeout = 2 * time.Second

// CheckURL applies the URL rules to a URL that is about to be saved, and returns the form to store. It accepts a name
// that does not resolve, unless only an allowed network could excuse its suffix, its port or its lack of TLS.
// Its error is a *webhook.Error.
func (c *Client) CheckURL(ctx context.Context, raw string, httpsOnly bool) (string, error) {
	return c.checkURL(ctx, raw, httpsOnly, true)
}

// CheckKnownURL is CheckURL for URLs that come by the thousand. It looks a name up only if an allowed network must
// excuse it; the others meet the address rules when they are dialled.
func (c *Client) CheckKnownURL(ctx context.Context, raw string, httpsOnly bool) (string, error) {
	return c.checkURL(ctx, raw, httpsOnly, false)
}

func (c *Client) checkURL(ctx context.Context, raw string, httpsOnly, lookUp bool) (string, error) {
	if err := c.checkLength(strings.TrimSpace(raw)); err != nil {
		return "", err
	}
	t, refused := parseTarget(raw)
	if refused != nil {
		return "", invalidURL(refused)
	}
	normal := t.String()
	if err := c.checkLength(normal); err != nil { // punycode is longer
		return "", err
	}

	ctx, cancel := context.WithTimeout(ctx, saveLookupTimeout)
	defer cancel()
	d := destination{host: t.host, port: t.port, needsTLS: httpsOnly && t.scheme == "http"}
	if !lookUp && !d.host.addr.IsValid() && d.restriction() == nil {
		return normal, nil
	}
	_, err := c.guard.permitted(ctx, d)
	if _, unresolved := errors.AsType[*lookupError](err); unresolved {
		refused = d.restriction()
	} else {
		refused, _ = errors.AsType[*refusal](err)
	}
	if refused != nil {
		return "", invalidURL(refused)
	}
	return normal, nil
}

func (c *Client) checkLength(url string) error {
	if length := utf8.RuneCountInString(url); length > c.maxURLLength {
		return webhook.Invalid("limit_exceeded", "url", "a URL can have at most %d characters (max-url-length); this one has %d", c.maxURLLength, length)
	}
	return nil
}

func invalidURL(refused *refusal) error {
	return webhook.Invalid(string(refused.reason), "url", "%s", refused.detail)
}
