package ulak

import (
	"context"
	"fmt"
	"log/slog"
	"slices"

	"github.com/ulak-webhooks/ulak/internal/auth"
	"github.com/ulak-webhooks/ulak/internal/datadir"
	"github.com/ulak-webhooks/ulak/internal/destination/kinds"
	"github.com/ulak-webhooks/ulak/internal/keypair"
	"github.com/ulak-webhooks/ulak/internal/portal"
	"github.com/ulak-webhooks/ulak/internal/seal"
	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/store/postgres"
	"github.com/ulak-webhooks/ulak/internal/store/sqlite"
	"github.com/ulak-webhooks/ulak/internal/trace"
)

// Check returns an error for each setting that Open would refuse. It changes nothing, and a node may be running.
// It does not judge the store itself: whether it can be reached, is in this release's format, or opens with these keys.
func Check(ctx context.Context, config Config) []error {
	config, err := config.withDefaults()
	if err != nil {
		return []error{err}
	}
	var own sources
	defer own.close()
	faults := append(config.faults(), own.addConfigured(ctx, config), checkKeyFile(config))
	return withoutNil(append(faults, checkAgainstStore(ctx, config)...))
}

// faults is every check that needs neither a database nor a connection. Open and Check both start with it, so the check
// of a new setting belongs here.
func (c Config) faults() []error {
	_, profilesErr := loadProfiles(c)
	_, kindsErr := kinds.NewRegistry(c.Destinations)
	_, proxyErr := c.Egress.proxy()
	_, authoritiesErr := c.Egress.authorities()
	_, certificateErr := keypair.Open("egress", c.Egress.CertFile, c.Egress.KeyFile, c.Logger)
	_, _, publicURLErr := parsePublicURL(c.PublicURL)
	_, originsErr := parseOrigins(c.CORSOrigins)
	_, transformationsErr := c.tenantsTransform()
	tracer, tracerErr := c.newTracer()
	tracer.Close()
	return withoutNil(append([]error{
		profilesErr, proxyErr, authoritiesErr, certificateErr, c.checkAdminKey(), c.checkEncryptionKeys(), auth.JWTOptions(c.JWT).Check(),
		kindsErr, tracerErr, publicURLErr, originsErr, c.checkMail(), transformationsErr,
	}, slices.Concat(portal.Settings(c.Portal).Faults(), c.sourceFaults())...))
}

func withoutNil(errs []error) []error {
	return slices.DeleteFunc(errs, func(err error) bool { return err == nil })
}

func (c Config) newTracer() (*trace.Tracer, error) {
	m := c.Monitoring
	return trace.New(trace.Options{URL: m.OTLPURL, Headers: m.OTLPHeaders, OneIn: m.TraceOneIn, Log: c.Logger})
}

func (c Config) checkAdminKey() error {
	for _, key := range c.OtherAdminKeys {
		if err := auth.CheckAdminKey(key); err != nil {
			return err
		}
	}
	if c.AdminKey == "" {
		return c.requiredWithDatabase("admin-key")
	}
	return auth.CheckAdminKey(c.AdminKey)
}

func (c Config) checkEncryptionKeys() error {
	if len(c.EncryptionKeys) == 0 {
		return c.requiredWithDatabase("encryption-key")
	}
	_, err := seal.NewKeyring(c.EncryptionKeys)
	return err
}

// requiredWithDatabase is for a key that was not given, which only a data folder can generate and keep.
func (c Config) requiredWithDatabase(setting string) error {
	if c.DatabaseURL == "" {
		return nil
	}
	return fmt.Errorf("%s is required with database-url, and must be the same on every node; "+
		"make one with `openssl rand -base64 32`", setting)
}

func checkKeyFile(config Config) error {
	if config.DatabaseURL != "" || len(config.EncryptionKeys) > 0 {
		return nil
	}
	keys, err := datadir.EncryptionKeys{Folder: config.DataDir}.Read()
	if err != nil || len(keys) == 0 {
		return err
	}
	_, err = seal.NewKeyring(keys)
	return err
}

// checkAgainstStore finds nothing without the profiles, or without a store that can be read.
func checkAgainstStore(ctx context.Context, config Config) []error {
	profiles, err := loadProfiles(config)
	if err != nil {
		return nil
	}
	db, err := openToRead(ctx, config)
	if err != nil {
		return nil
	}
	defer func() { _ = db.Close() }() // it was only read
	faults := []error{checkStillBlocked(ctx, config, profiles, db)}
	if config.NoMigrate { // otherwise Open brings the outbox up to date
		var own sources
		defer own.close()
		faults = append(faults, own.addStoreOutbox(ctx, config))
	}
	return faults
}

func openToRead(ctx context.Context, config Config) (store.Database, error) {
	if config.DatabaseURL != "" {
		return postgres.Open(ctx, config.DatabaseURL, false, slog.New(slog.DiscardHandler))
	}
	if _, err := sqlite.Find(config.DataDir); err != nil {
		return nil, err
	}
	return sqlite.OpenToRead(ctx, config.DataDir)
}
