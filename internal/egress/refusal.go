package egress

import "fmt"

// reason says why a URL is refused. Callers of the API see it as an error's code.
type reason string

const (
	reasonMalformed reason = "invalid_url"
	reasonScheme    reason = "unsupported_scheme"
	reasonUserInfo  reason = "url_has_credentials"
	reasonFragment  reason = "url_has_fragment"
	reasonAddress   reason = "forbidden_address"
	reasonLocalName reason = "forbidden_host"
	reasonPort      reason = "forbidden_port"
	reasonPlainHTTP reason = "https_required"
)

// refusal is a decision not to send to a URL. Its detail never holds the URL's user info, path or query.
type refusal struct {
	reason reason
	detail string
}

func (r *refusal) Error() string { return r.detail }

func refuse(why reason, format string, args ...any) *refusal {
	return &refusal{reason: why, detail: fmt.Sprintf(format, args...)}
}
