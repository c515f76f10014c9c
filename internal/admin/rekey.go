package admin

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/audit"
	"github.com/ulak-webhooks/ulak/internal/datadir"
	"github.com/ulak-webhooks/ulak/internal/seal"
	"github.com/ulak-webhooks/ulak/internal/settings"
	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/store/postgres"
	"github.com/ulak-webhooks/ulak/internal/store/sqlite"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Rekeying is what Rekey did.
type Rekeying struct {
	KeyID     string `json:"keyId"`
	Resealed  int    `json:"resealed"`
	Generated bool   `json:"generated"`
}

// Rekey seals every secret with the first encryption key, or with a new one if the data folder keeps the keys.
func Rekey(ctx context.Context, o *settings.Options) (Rekeying, error) {
	if o.DatabaseURL != "" || len(o.EncryptionKeys) > 0 {
		if _, err := seal.NewKeyring(o.EncryptionKeys); err != nil {
			return Rekeying{}, Refusal{err, webhook.KindInvalid}
		}
	}
	if o.DatabaseURL != "" {
		db, err := postgres.Open(ctx, o.DatabaseURL, false, o.Logger)
		if err != nil {
			return Rekeying{}, err
		}
		return rekeyStore(ctx, db, o.EncryptionKeys, store.Options{Log: o.Logger})
	}
	if _, err := sqlite.Find(o.DataDir); err != nil {
		return Rekeying{}, err
	}
	if server := runningServer(ctx, o.DataDir); server != "" {
		return rekeyThrough(ctx, server, o)
	}
	db, err := sqlite.Open(ctx, o.DataDir, false, o.Logger)
	if err != nil {
		return Rekeying{}, err
	}
	file, options := datadir.EncryptionKeys{Folder: o.DataDir}, store.Options{Log: o.Logger}
	if len(o.EncryptionKeys) == 0 {
		options.KeyFile = file
	}
	kept, err := file.Read()
	if err != nil {
		return Rekeying{}, errors.Join(err, db.Close())
	}
	return rekeyStore(ctx, db, slices.Concat(o.EncryptionKeys, kept), options)
}

func rekeyStore(ctx context.Context, db store.Database, keys []string, options store.Options) (Rekeying, error) {
	keyring, err := seal.NewKeyring(keys)
	if err != nil {
		return Rekeying{}, errors.Join(err, db.Close())
	}
	options.Keyring = keyring
	opened, err := store.Open(ctx, db, options)
	if err != nil {
		return Rekeying{}, err
	}
	result, err := opened.Rekey(store.ActingAs(ctx, audit.Actor{Name: audit.ActorOperator, Via: "command", Operators: true}), "")
	return Rekeying(result), errors.Join(err, opened.Close())
}

// rekeyThrough asks the server, since it alone may write to its store.
func rekeyThrough(ctx context.Context, server string, o *settings.Options) (Rekeying, error) {
	adminKey, err := datadir.ReadKey(o.DataDir, datadir.AdminKeyFile)
	adminKey = cmp.Or(o.AdminKey, adminKey)
	if adminKey == "" {
		err = errors.Join(err, errors.New("a server is using this store; give its admin-key"))
		return Rekeying{}, Refusal{err, webhook.KindUnauthenticated}
	}
	var form client.RekeyForm
	if len(o.EncryptionKeys) > 0 {
		form.Key = &o.EncryptionKeys[0]
	}
	certificate := ""
	if strings.HasPrefix(server, "https:") {
		certificate, err = datadir.AdvertisedCertificate(o.DataDir)
		if err != nil {
			return Rekeying{}, err
		}
	}
	done, err := NewClient(server, adminKey, certificate).Rekey(ctx, form)
	return Rekeying{KeyID: done.KeyID, Resealed: int(done.Resealed), Generated: done.Generated}, err
}
