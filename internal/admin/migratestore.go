package admin

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/datadir"
	"github.com/ulak-webhooks/ulak/internal/seal"
	"github.com/ulak-webhooks/ulak/internal/settings"
	"github.com/ulak-webhooks/ulak/internal/store/transfer"
)

// Move is what MigrateStore copied, and where to find the keys that the new nodes need.
type Move struct {
	Counts              []transfer.Count
	AdminKeyPlace       string
	EncryptionKeyPlaces []string
}

// MigrateStore copies the SQLite store in the data folder to the empty PostgreSQL store at the database URL.
func MigrateStore(ctx context.Context, o *settings.Options, progress func(transfer.Progress)) (Move, error) {
	if o.DatabaseURL == "" {
		return Move{}, errors.New("database-url is required; give the postgres://… URL of the database to fill")
	}
	report, err := transfer.Run(ctx, o.DataDir, o.DatabaseURL, progress)
	if err != nil {
		return Move{}, o.WithOrigin(err)
	}
	// A PostgreSQL store comes with an outbox, and SQLite has none to copy.
	if err := ulak.Migrate(ctx, o.Config); err != nil {
		return Move{}, fmt.Errorf("the copy is complete, but `ulak migrate` must still add its outbox: %w", o.WithOrigin(err))
	}
	return Move{report.Counts, adminKeyPlace(o.DataDir), encryptionKeyPlaces(o.DataDir, report)}, nil
}

func adminKeyPlace(folder string) string {
	if key, _ := datadir.ReadKey(folder, datadir.AdminKeyFile); key != "" {
		return "in " + filepath.Join(folder, datadir.AdminKeyFile) + ", unless the old server was given another"
	}
	return "the one that the old server was given, or a new one"
}

// encryptionKeyPlaces says where to find each key that the nodes need.
func encryptionKeyPlaces(folder string, report transfer.Report) (places []string) {
	// A file that cannot be read, or holds no key of this store, is not worth pointing to.
	var kept []string
	text, _ := datadir.ReadKey(folder, datadir.EncryptionKeyFile)
	if ring, err := seal.NewKeyring(strings.Fields(text)); err == nil && slices.Contains(report.KnownKeys, ring.IDs()[0]) {
		kept = ring.IDs()
		places = append(places, "in "+filepath.Join(folder, datadir.EncryptionKeyFile))
	}
	for _, id := range report.SealingKeys {
		if !slices.Contains(kept, id) {
			places = append(places, "the one with id "+id+", which the old server was given as a setting")
		}
	}
	switch {
	case len(places) > 0:
		return places
	case len(report.KnownKeys) > 0:
		return []string{"the one that the old server was given as a setting"}
	}
	return []string{"a new one, from `openssl rand -base64 32`"}
}
