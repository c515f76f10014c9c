package ulak

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/ulak-webhooks/ulak/internal/auth"
	"github.com/ulak-webhooks/ulak/internal/datadir"
	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/seal"
	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/store/postgres"
	"github.com/ulak-webhooks/ulak/internal/store/sqlite"
)

// Migrate brings the store to this release's format, and does nothing else. It needs no keys.
func Migrate(ctx context.Context, config Config) error {
	config, err := config.withDefaults()
	if err != nil {
		return err
	}
	config.NoMigrate = false
	profiles, err := loadProfiles(config)
	if err != nil {
		return err
	}
	db, err := openDatabase(ctx, config)
	if err != nil {
		return err
	}
	var own sources
	defer own.close()
	err = store.WarnOfFormerBlocks(ctx, db, config.blocklist(profiles), config.Logger)
	return errors.Join(err, db.Close(), own.addStoreOutbox(ctx, config))
}

func openDatabase(ctx context.Context, config Config) (store.Database, error) {
	if config.DatabaseURL != "" {
		return postgres.Open(ctx, config.DatabaseURL, !config.NoMigrate, config.Logger)
	}
	if err := datadir.Create(config.DataDir); err != nil {
		return nil, err
	}
	return sqlite.Open(ctx, config.DataDir, !config.NoMigrate, config.Logger)
}

// openStore also fills in the keys that config leaves to the data folder.
func openStore(ctx context.Context, config *Config, profiles *profile.Set, observer store.Observer) (*store.Store, error) {
	db, err := openDatabase(ctx, *config)
	if err != nil {
		return nil, err
	}
	var keyFile store.KeyFile
	if len(config.EncryptionKeys) == 0 {
		keyFile = datadir.EncryptionKeys{Folder: config.DataDir}
	}
	keyring, err := loadKeys(ctx, config, db)
	if err == nil {
		err = checkStillBlocked(ctx, *config, profiles, db)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return store.Open(ctx, db, store.Options{
		Keyring: keyring, KeyFile: keyFile, Blocked: config.blocklist(profiles), BlockedByProfile: config.blockedByProfile(profiles),
		PublishRate: config.Limits.PublishRate, PauseHold: config.PauseHold, Log: config.Logger, Observer: observer,
	})
}

// checkStillBlocked trusts a list that the operator has given.
func checkStillBlocked(ctx context.Context, config Config, profiles *profile.Set, db store.Database) error {
	if config.BlockedPrefixes != nil {
		return nil
	}
	return store.CheckStillBlocked(ctx, db, config.blocklist(profiles))
}

func loadKeys(ctx context.Context, config *Config, db store.Database) (_ *seal.Keyring, err error) {
	if len(config.EncryptionKeys) == 0 {
		key, err := keptKey(config.DataDir, datadir.EncryptionKeyFile, func() (string, error) {
			if sealed, err := store.HasSealingKey(ctx, db); err != nil || !sealed {
				return seal.NewKey(), err
			}
			return "", fmt.Errorf("encryption-key: the store in %s was made with a key that is not in its %s; give that key",
				config.DataDir, datadir.EncryptionKeyFile)
		})
		if err != nil {
			return nil, err
		}
		config.EncryptionKeys = strings.Fields(key)
	}
	if config.AdminKey == "" {
		config.AdminKey, err = keptKey(config.DataDir, datadir.AdminKeyFile, func() (string, error) { return auth.NewToken(), nil })
		if err != nil {
			return nil, err
		}
	}
	return seal.NewKeyring(config.EncryptionKeys)
}

func keptKey(folder, file string, generate func() (string, error)) (string, error) {
	key, err := datadir.ReadKey(folder, file)
	if err != nil || key != "" {
		return key, err
	}
	key, err = generate()
	if err != nil {
		return "", err
	}
	return key, datadir.WriteKey(folder, file, key)
}
