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
	p := peer{host: t.host, port: t.port, protocol: Protocol{NeedsTLS: httpsOnly && t.scheme == "http"}}
	if refused := r.refusalOf(ctx, p); refused != nil {
		return "", invalidURL(refused)
	}
	return normal, nil
}

// CheckAddress is CheckURL for the host:port of another protocol. Its error names field.
func (r URLRules) CheckAddress(ctx context.Context, field, address string, protocol Protocol) error {
	var t target
	refused := t.setAuthority(address)
	if refused == nil {
		refused = r.refusalOf(ctx, peer{host: t.host, port: t.port, protocol: protocol})
	}
	if refused != nil {
		return webhook.Invalid(string(refused.reason), field, "%s", refused.detail)
	}
	return nil
}

func (r URLRules) refusalOf(ctx context.Context, p peer) *refusal {
	ctx, cancel := context.WithTimeout(ctx, saveLookupTimeout)
	defer cancel()
	_, err := r.guard.permitted(ctx, p)
	if _, unresolved := errors.AsType[*lookupError](err); unresolved {
		return p.restriction()
	}
	refused, _ := errors.AsType[*refusal](err)
	return refused
}

// TokenNeedsTLS explains the refusal of a token URL that starts with http://.
const TokenNeedsTLS = "a token URL must start with https://, since it is sent the client's secret; change it, " + allowRemedy

// CheckTokenURL is CheckURL for an endpoint's token URL.
func (r URLRules) CheckTokenURL(ctx context.Context, raw string) (string, error) {
	normal, err := r.CheckURL(ctx, raw, true)
	if refused, ok := errors.AsType[*webhook.Error](err); ok {
		if refused.Code == string(reasonPlainHTTP) {
			refused.Detail = TokenNeedsTLS
		}
		return "", webhook.Invalid(refused.Code, "oauth2.tokenUrl", "oauth2.tokenUrl: %s", refused.Detail)
	}
	return normal, err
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
		return webhook.Invalid("limit_exceeded", "url", "a URL can have at most %d characters (max-url-length); this one has %d",
			r.maxURLLength, length)
	}
	return nil
}

func invalidURL(refused *refusal) error {
	return webhook.Invalid(string(refused.reason), "url", "%s", refused.detail)
}
