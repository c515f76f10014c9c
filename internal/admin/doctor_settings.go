package admin

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/auth"
	"github.com/ulak-webhooks/ulak/internal/datadir"
	"github.com/ulak-webhooks/ulak/internal/keypair"
	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/seal"
	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const renewWithin = 7 * 24 * time.Hour

// checkSettings notes what would keep the server from starting, and what is unwise. It returns the ids of the encryption keys.
func (c *checkup) checkSettings(ctx context.Context) (keyIDs []string) {
	for _, fault := range ulak.Check(ctx, c.Config) {
		c.noteError("settings", fault, "mend that setting, which docs/settings.md describes")
	}
	for _, key := range append([]string{c.AdminKey}, c.OtherAdminKeys...) {
		if length := len(strings.TrimSpace(key)); length > 0 && length < auth.SafeAdminKeySize {
			c.note("settings", Warning, "make one with `openssl rand -base64 32`", "admin-key is short enough to be guessed")
		}
	}
	keyIDs = c.encryptionKeyIDs()
	if files, err := keypair.Open("tls", c.TLSCert, c.TLSKey, c.Logger); err != nil {
		c.noteError("settings", err, "give a certificate and its key, in PEM")
	} else {
		c.checkExpiry("tls-cert", files)
	}
	if files, err := keypair.Open("egress", c.Egress.CertFile, c.Egress.KeyFile, c.Logger); err == nil {
		c.checkExpiry("egress-cert", files)
	}
	for _, network := range c.AllowNetworks {
		if network.Bits() == 0 {
			c.note("settings", Warning, "allow only the networks of your own receivers",
				"allow-network %s lets any tenant's endpoint reach your private network", network)
		}
	}
	if len(c.findings) == 0 {
		c.note("settings", Fine, "", "no fault found")
	}
	return keyIDs
}

// encryptionKeyIDs returns nil if the keys are missing or bad, which ulak.Check reports.
func (c *checkup) encryptionKeyIDs() []string {
	keys := c.EncryptionKeys
	if len(keys) == 0 && c.DatabaseURL == "" {
		keys, _ = datadir.EncryptionKeys{Folder: c.DataDir}.Read()
	}
	ring, err := seal.NewKeyring(keys)
	if err != nil {
		return nil
	}
	return ring.IDs()
}

func (c *checkup) checkExpiry(setting string, files *keypair.Files) {
	if files == nil {
		return
	}
	end := files.Current().Leaf.NotAfter.UTC()
	switch left := time.Until(end); {
	case left < 0:
		c.note("settings", Problem, "renew it", "%s expired at %s", setting, end.Format(time.RFC3339))
	case left < renewWithin:
		c.note("settings", Warning, "renew it", "%s expires at %s", setting, end.Format(time.RFC3339))
	}
}

func (c *checkup) checkProfilesInUse(condition store.Condition) {
	profiles, err := profile.Load(c.ProfilesTOML)
	if err != nil {
		return // ulak.Check has reported it
	}
	for _, name := range slices.Sorted(maps.Keys(condition.Profiles)) {
		if _, defined := profiles.Get(name); !defined {
			c.note("settings", Problem, "give the config file that defines it, or change those endpoints' profile",
				"there is no profile %q, which %s", name, webhook.Counted(condition.Profiles[name], "endpoint uses", "endpoints use"))
		}
	}
}

// checkKindsInUse only warns, since the server may be a Go program with kinds of its own.
func (c *checkup) checkKindsInUse(condition store.Condition) {
	for _, name := range slices.Sorted(maps.Keys(condition.Kinds)) {
		if !slices.ContainsFunc(c.Destinations, func(kind destination.Kind) bool { return kind.Describe().Name == name }) {
			c.note("settings", Warning, "give every node --destination "+name+", or delete those endpoints",
				"the kind %s, which %s, is not turned on", name, webhook.Counted(condition.Kinds[name], "endpoint uses", "endpoints use"))
		}
	}
}
