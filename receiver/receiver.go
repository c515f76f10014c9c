// Package receiver is for programs that receive webhooks. A [Receiver] verifies requests in any of Ulak's profiles,
// whether they are pushed to it or it pulls them. A [Ledger] gives each event its effect once, in the program's own
// database transaction, and spots stale events. An [Inbox] answers at once and does the work later.
//
// The package links neither Ulak's server nor a database driver.
package receiver

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// The reasons for which a request is refused. Test for them with [errors.Is].
var (
	ErrMissingHeader   = profile.ErrMissingHeader
	ErrMalformedHeader = profile.ErrMalformedHeader
	ErrMismatch        = profile.ErrMismatch       // no secret made any of the signatures
	ErrStaleTimestamp  = profile.ErrStaleTimestamp // the signature is right, but the send time is too far from now
	ErrBodyTooLarge    = errors.New("body too large")
)

const (
	defaultTolerance    = 5 * time.Minute
	defaultMaxBodyBytes = 2 << 20 // room for the 1 MiB of data that Ulak takes by default, and its envelope
)

// Config says which requests a Receiver accepts. Only Secrets is required.
type Config struct {
	// Secrets are tried in turn, so give both during a rotation. Empty ones are skipped. For ed25519, give the whpk_…
	// public key.
	Secrets []string
	// Profile names the requests' format. The default is "standard".
	Profile string
	// ProfilesTOML defines more profiles, in the [profiles.NAME] tables of Ulak's config file.
	ProfilesTOML []byte
	// URL is the endpoint's, for a profile that signs {{url}}. It is not taken from requests, since proxies change that
	// and senders choose it. Leave it empty for an endpoint that has none, such as a queue's.
	URL string
	// Tolerance is how far a signed send time may be from now, either way. The default is 5 minutes.
	Tolerance time.Duration
	// MaxBodyBytes is 2 MiB by default.
	MaxBodyBytes int64
	// OnRefusal is told why a pushed request was refused. The default logs a warning.
	OnRefusal func(*http.Request, error)
	// Logger is slog.Default() by default.
	Logger *slog.Logger
}

// Receiver verifies the requests of one endpoint. It is safe for concurrent use.
type Receiver struct {
	profile      *profile.Profile
	signed       profile.SignedReader
	secrets      []string
	url          string
	tolerance    time.Duration
	maxBodyBytes int64
	onRefusal    func(*http.Request, error)
	log          *slog.Logger
}

// New returns a Receiver, or an error that names what is wrong with config and never holds a secret.
func New(config Config) (*Receiver, error) {
	if config.Tolerance < 0 || config.MaxBodyBytes < 0 {
		return nil, errors.New("receiver: Tolerance and MaxBodyBytes cannot be negative; leave them zero for the defaults")
	}
	profiles, err := profile.Load(config.ProfilesTOML)
	if err != nil {
		return nil, fmt.Errorf("receiver: ProfilesTOML: %w", err)
	}
	format, ok := profiles.Get(cmp.Or(strings.TrimSpace(config.Profile), "standard"))
	if !ok {
		return nil, fmt.Errorf("receiver: there is no profile %s; use one of %s", webhook.Quote(config.Profile),
			strings.Join(profiles.Names(), ", "))
	}
	secrets, err := usableSecrets(format, config.Secrets)
	if err != nil {
		return nil, err
	}
	address := strings.TrimSpace(config.URL)
	if address != "" && !strings.Contains(address, "://") {
		return nil, errors.New("receiver: URL must be the endpoint's whole URL, such as https://shop.example.com/webhooks")
	}
	return &Receiver{
		profile:      format,
		signed:       format.SignedReader(),
		secrets:      secrets,
		url:          address,
		tolerance:    cmp.Or(config.Tolerance, defaultTolerance),
		maxBodyBytes: cmp.Or(config.MaxBodyBytes, defaultMaxBodyBytes),
		onRefusal:    config.OnRefusal,
		log:          cmp.Or(config.Logger, slog.Default()),
	}, nil
}

func usableSecrets(format *profile.Profile, given []string) (secrets []string, err error) {
	for i, secret := range given {
		trimmed := strings.TrimSpace(secret)
		if trimmed == "" {
			continue
		}
		if err := format.Verify(nil, nil, []string{trimmed}, time.Time{}, 0); errors.Is(err, profile.ErrUnusableSecret) {
			return nil, fmt.Errorf("receiver: Secrets[%d]: %w", i, err)
		}
		// Space around a secret is mostly a file's line end, but a secret that was brought along may have its own.
		secrets = append(secrets, trimmed)
		if trimmed != secret {
			secrets = append(secrets, secret)
		}
	}
	if len(secrets) == 0 {
		return nil, errors.New("receiver: Secrets is empty; give the endpoint's secret")
	}
	return secrets, nil
}

// At returns a Receiver like r with another [Config.URL], for requests whose URL a transformation sets.
func (r *Receiver) At(url string) *Receiver {
	moved := *r
	moved.url = url
	return &moved
}

// Verify checks a request's headers and raw body, and returns its event. An error wraps one of the reasons for
// refusal, such as [ErrMismatch], or is [ErrBatch].
func (r *Receiver) Verify(header http.Header, body []byte) (Event, error) {
	members, err := r.verify(header, body)
	if err != nil {
		return Event{}, err
	}
	if members != nil {
		return Event{}, ErrBatch
	}
	return r.eventOf(header, body), nil
}

// verify returns no members for a request that is no batch.
func (r *Receiver) verify(header http.Header, body []byte) ([]profile.Member, error) {
	if int64(len(body)) > r.maxBodyBytes {
		return nil, r.tooLarge()
	}
	if err := r.profile.VerifyAt(r.url, header, body, r.secrets, time.Now(), r.tolerance); err != nil {
		return nil, err
	}
	return r.profile.Members(header, body), nil
}

func (r *Receiver) tooLarge() error {
	return fmt.Errorf("%w: the receiver takes at most %d bytes", ErrBodyTooLarge, r.maxBodyBytes)
}
