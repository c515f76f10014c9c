package admin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ulak-webhooks/ulak/internal/datadir"
	"github.com/ulak-webhooks/ulak/internal/store/sqlite"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// BackUp copies a SQLite store to a new folder, and returns the key files that it copied with it.
// The database gets its name last, so a folder that has one is whole.
func BackUp(ctx context.Context, from, to string) (keyFiles []string, err error) {
	if _, err := sqlite.Find(from); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(to)
	if len(entries) > 0 {
		return nil, refuse(webhook.KindConflict, "%s is not empty, and a backup overwrites nothing; name a new folder", to)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, refuse(webhook.KindInvalid, "--to: %w; name a new folder", err)
	}
	keys := map[string]string{}
	for _, file := range []string{datadir.AdminKeyFile, datadir.EncryptionKeyFile} {
		keys[file], err = datadir.ReadKey(from, file)
		if err != nil {
			return nil, err
		}
		if keys[file] != "" {
			keyFiles = append(keyFiles, file)
		}
	}
	if err := os.MkdirAll(to, 0o700); err != nil {
		return nil, fmt.Errorf("--to: %w", err)
	}
	draft, err := os.OpenFile(filepath.Join(to, sqlite.FileName+".partial"), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, fmt.Errorf("--to: %w", err)
	}
	defer func() {
		if err != nil {
			for _, file := range []string{filepath.Base(draft.Name()), sqlite.FileName, datadir.AdminKeyFile, datadir.EncryptionKeyFile} {
				_ = os.Remove(filepath.Join(to, file)) // the folder was empty
			}
			err = fmt.Errorf("%w; no backup was made", err)
		}
	}()
	if err := errors.Join(sqlite.Snapshot(ctx, from, draft), draft.Close()); err != nil {
		return nil, err
	}
	if now, err := datadir.ReadKey(from, datadir.EncryptionKeyFile); err != nil || now != keys[datadir.EncryptionKeyFile] {
		return nil, errors.Join(err, errors.New("the encryption key was changed during the copy; run the command again"))
	}
	for _, file := range keyFiles {
		if err := datadir.WriteKey(to, file, keys[file]); err != nil {
			return nil, err
		}
	}
	return keyFiles, datadir.Rename(draft.Name(), filepath.Join(to, sqlite.FileName))
}
