package ulak

import (
	"fmt"
	"os"

	"github.com/ulak-webhooks/ulak/internal/egress"
	"github.com/ulak-webhooks/ulak/internal/keypair"
)

// EgressConfig says how deliveries, and the requests for their OAuth2 tokens, leave.
type EgressConfig struct {
	// ProxyURL is an HTTP proxy that takes CONNECT, as in "http://user:password@proxy.internal:3128".
	ProxyURL string
	// CAFile holds certificates in PEM that are trusted beside the system's.
	CAFile string
	// CertFile and KeyFile are the client certificate of endpoints that have none of their own. They are read again
	// when they change.
	CertFile, KeyFile string
}

func newEgressClient(config Config) (client *egress.Client, err error) {
	own := config.Egress
	options := egress.Options{Allow: config.AllowNetworks, Limits: config.Limits.forCallers(), MaxIdleConnections: config.Limits.AttemptsInFlight}
	if own.ProxyURL != "" {
		if options.Proxy, err = egress.ParseProxy(own.ProxyURL); err != nil {
			return nil, fmt.Errorf("egress-proxy: %w", err)
		}
	}
	if own.CAFile != "" {
		text, err := os.ReadFile(own.CAFile)
		if err == nil {
			options.RootCAs, err = egress.Trusting(text)
		}
		if err != nil {
			return nil, fmt.Errorf("egress-ca: %w", err)
		}
	}
	files, err := keypair.Open("egress", own.CertFile, own.KeyFile, config.Logger)
	if err != nil {
		return nil, err
	}
	if files != nil {
		options.Certificate = files.Current
	}
	return egress.NewClient(options), nil
}
