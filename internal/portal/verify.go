package portal

import (
	"slices"
	"strings"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

type verifyPage struct {
	service.Verification
	Endpoints []*webhook.Endpoint
	Endpoint  *webhook.Endpoint // nil if the tenant has none
	Sample    service.Sample
	Second    bool // the page is about the endpoint's second profile
}

func showVerification(v *visit) error {
	known, err := v.knownEndpoints()
	if err != nil {
		return err
	}
	page := verifyPage{Endpoints: known.listed}
	if id := v.query.Get("endpoint"); id != "" {
		page.Endpoint, err = v.reader.Endpoint(v.ctx, id)
		if err != nil {
			return err
		}
		if known.byID[id] == nil {
			page.Endpoints = append(page.Endpoints, page.Endpoint)
		}
	} else if len(page.Endpoints) > 0 {
		page.Endpoint = page.Endpoints[0]
	}
	if page.Endpoint != nil {
		v.speakOf(page.Endpoint.Kind)
	}
	signer := page.Endpoint
	page.Second = v.query.Get("signature") == "second" && signer != nil && signer.AlsoSignWith != ""
	if page.Second {
		second := webhook.EndpointSettings{Profile: signer.AlsoSignWith}
		signer = &webhook.Endpoint{EndpointSettings: second, Credentials: signer.Credentials.Also()}
	}
	page.Verification, err = v.server.Service.Verification(signer)
	if err != nil {
		return err
	}
	chosen := slices.IndexFunc(page.Samples, func(s service.Sample) bool { return strings.EqualFold(s.Language, v.query.Get("language")) })
	page.Sample = page.Samples[max(chosen, 0)]
	return render(v.exchange, "verify", "verify", page)
}

// SignsTime reports whether a receiver can tell an old request from a new one.
func (p verifyPage) SignsTime() bool {
	for _, part := range p.Content {
		if strings.HasPrefix(part.Value, "sent-at") {
			return true
		}
	}
	return false
}

// AlgorithmName is as standards spell it.
func (p verifyPage) AlgorithmName() string {
	if p.Algorithm == "ed25519" {
		return "Ed25519"
	}
	return "HMAC-" + strings.ToUpper(p.Algorithm)
}

type codeLine struct {
	Text      string
	IsComment bool
}

// Lines are the sample's, each with its line end.
func (p verifyPage) Lines() (lines []codeLine) {
	for line := range strings.Lines(p.Sample.Code) {
		opening, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		lines = append(lines, codeLine{line, opening == "//" || opening == "#" || strings.HasPrefix(opening, `"""`)})
	}
	return lines
}
