// Package datadir looks after the private folder of a single-node installation, and the keys generated in it.
package datadir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// The files of the generated keys.
const (
	AdminKeyFile      = "admin.key"
	EncryptionKeyFile = "encryption.key"
)

// Create makes the folder, for its owner alone, if it does not exist.
func Create(folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return fmt.Errorf("data: %w", err)
	}
	return nil
}

// ReadKey returns the key in one of the folder's files, or "" if there is no such file.
func ReadKey(folder, file string) (string, error) {
	path := filepath.Join(folder, file)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", fmt.Errorf("data: %w", err)
	}
	key := strings.TrimSpace(strings.TrimPrefix(string(text), "\uFEFF"))
	if key == "" {
		return "", fmt.Errorf("data: %s is empty; restore it, or delete it to have a new key made", path)
	}
	return key, nil
}

// WriteKey puts a key on disk, whole or not at all, before anything comes to depend on it.
func WriteKey(folder, file, key string) error {
	draft, err := os.CreateTemp(folder, file+".*")
	if err != nil {
		return fmt.Errorf("data: %w", err)
	}
	_, err = draft.WriteString(key + "\n")
	err = errors.Join(err, draft.Sync(), draft.Close())
	if err == nil {
		err = Rename(draft.Name(), filepath.Join(folder, file))
	}
	if err != nil {
		_ = os.Remove(draft.Name())
		return fmt.Errorf("data: %w", err)
	}
	return nil
}

// Rename gives a file another name, durably.
func Rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	// Not every system can sync a folder.
	if entries, err := os.Open(filepath.Dir(to)); err == nil {
		_ = entries.Sync()
		_ = entries.Close()
	}
	return nil
}
