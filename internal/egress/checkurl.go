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

// URLRules judges URLs that are about to be saved.
type URLRules struct {
	guard        *guard
	maxURLLength int
}

// CheckURL applies the URL rules to a URL that is about to be saved, and returns the form to store. It accepts a name
// that does not resolve, unless only an allowed network could excuse its suffix, its port or its lack of TLS.
// Its error is a *webhook.Error.
func (r URLRules) CheckURL(ctx context.Context, raw string, httpsOnly bool) (string, error) {
	t, normal, err := r.parse(raw)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, saveLookupTimeout)
	defer cancel()
	d := destination{host: t.host, port: t.port, needsTLS: httpsOnly && t.scheme == "http"}
	var refused *refusal
	_, err = r.guard.permitted(ctx, d)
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

func (r URLRules) parse(raw string) (t target, normal string, err error) {
	if err := r.checkLength(strings.TrimSpace(raw)); err != nil {
		return t, "", err
	}
	t, refused := parseTarget(raw)
	if refused != nil {
		return t, "", invalidURL(refused)
	}
	normal = t.String()
	return t, normal, r.checkLength(normal) // punycode is longer
}

func (r URLRules) checkLength(url string) error {
	if length := utf8.RuneCountInString(url); length > r.maxURLLength {
		return webhook.Invalid("limit_exceeded", "url", "a URL can have at most %d characters (max-url-length); this one has %d", r.maxURLLength, length)
	}
	return nil
}

func invalidURL(refused *refusal) error {
	return webhook.Invalid(string(refused.reason), "url", "%s", refused.detail)
}
