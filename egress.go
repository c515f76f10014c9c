package ulak

import (
	"context"
	"crypto/x509"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"regexp"
	"strconv"

	"github.com/ulak-webhooks/ulak/internal/descriptors"
	httpkind "github.com/ulak-webhooks/ulak/internal/destination/http"
	"github.com/ulak-webhooks/ulak/internal/destination/kinds"
	"github.com/ulak-webhooks/ulak/internal/egress"
	"github.com/ulak-webhooks/ulak/internal/keypair"
	"github.com/ulak-webhooks/ulak/internal/payload"
	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/script"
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

func (c EgressConfig) proxy() (*url.URL, error) {
	if c.ProxyURL == "" {
		return nil, nil
	}
	proxy, err := egress.ParseProxy(c.ProxyURL)
	if err != nil {
		return nil, fmt.Errorf("egress-proxy: %w", err)
	}
	return proxy, nil
}

func (c EgressConfig) authorities() (*x509.CertPool, error) {
	if c.CAFile == "" {
		return nil, nil
	}
	text, err := os.ReadFile(c.CAFile)
	if err != nil {
		return nil, fmt.Errorf("egress-ca: %w", err)
	}
	pool, err := egress.Trusting(text)
	if err != nil {
		return nil, fmt.Errorf("egress-ca: %w", err)
	}
	return pool, nil
}

// senders are a node's ways out.
type senders struct {
	kinds.Sender
	client   *httpkind.Client
	inFlight int // the most attempts at once
}

func newSenders(config Config, profiles *profile.Set) (senders, error) {
	registry, err := kinds.NewRegistry(config.Destinations)
	if err != nil {
		return senders{}, err
	}
	network, err := newNetwork(config)
	if err != nil {
		return senders{}, err
	}
	files, err := keypair.Open("egress", config.Egress.CertFile, config.Egress.KeyFile, config.Logger)
	if err != nil {
		return senders{}, err
	}
	inFlight := attemptsInFlight(config, network)
	options := httpkind.Options{Limits: config.Limits.forCallers(), MaxIdleConnections: inFlight}
	if files != nil {
		options.Certificate = files.Current
	}
	client := httpkind.NewClient(network, options)
	sender := kinds.Sender{Profiles: profiles, HTTP: client, Kinds: registry, Network: network, KeptBytes: config.Limits.ResponseKeptBytes}
	// The pool starts nothing before its first script, so a node that fails to open need not close it.
	sender.Scripts = payload.Scripts{Pool: script.NewPool(0), URLLength: config.Limits.URLLength}
	return senders{Sender: sender, client: client, inFlight: inFlight}, nil
}

// attemptsInFlight lowers the setting to what the descriptors allow.
func attemptsInFlight(config Config, network *egress.Network) int {
	asked, most := config.Limits.AttemptsInFlight, network.MostAttempts()
	if asked <= most {
		return asked
	}
	level := slog.LevelWarn
	if asked == DefaultConfig().Limits.AttemptsInFlight {
		level = slog.LevelInfo
	}
	config.Logger.Log(context.Background(), level,
		"max-in-flight is lowered to fit the limit on open files; raise that limit to send more at once",
		"maxInFlight", most, "openFiles", descriptors.Limit())
	return most
}

var poolSize = regexp.MustCompile(`\bpool_max_conns\s*=\s*'?(\d+)`)

// outboundDescriptors is the share for receivers, less what a database URL asks for its own pool.
func outboundDescriptors(databaseURL string) int {
	share := descriptors.Divide(descriptors.Limit()).Outbound
	if found := poolSize.FindStringSubmatch(databaseURL); found != nil {
		connections, _ := strconv.Atoi(found[1]) // the store refuses a number that is out of range
		return max(share-connections, 1)
	}
	return share
}

func newNetwork(config Config) (*egress.Network, error) {
	proxy, err := config.Egress.proxy()
	if err != nil {
		return nil, err
	}
	authorities, err := config.Egress.authorities()
	if err != nil {
		return nil, err
	}
	return egress.NewNetwork(egress.Options{
		Allow: config.AllowNetworks, URLLength: config.Limits.URLLength, Descriptors: outboundDescriptors(config.DatabaseURL),
		Proxy: proxy, RootCAs: authorities,
	}), nil
}
