package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/internal/datadir"
	"github.com/ulak-webhooks/ulak/internal/store/sqlite"
)

func newBackupCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "backup --to DIR",
		Short: "Copy a SQLite store, running or not, to a new folder",
		Long: `Copy the SQLite store in --data, as of one moment, to a new or empty folder, with the keys
that were generated for it. The server can keep running. To restore: ulak serve --data DIR`,
		Args: onlyFlags,
	}
	to := command.Flags().String("to", "", "new or empty `folder` for the copy")
	settings := addSettings(command, "data", "database-url")
	command.Flag("database-url").Hidden = true
	command.RunE = func(command *cobra.Command, _ []string) error {
		o, err := settings.load()
		switch _, named := settings.origins["data"]; {
		case err != nil:
			return err
		case strings.TrimSpace(*to) == "":
			return badInput("--to is required; name a new folder for the copy")
		case o.DatabaseURL != "" && (!named || !command.Flags().Changed("data")):
			return badInput("%s selects PostgreSQL, and this command copies SQLite; use `pg_dump --schema=ulak`, or name a folder with --data", o.origins["database-url"])
		}
		keyFiles, err := backUp(command.Context(), o.DataDir, *to)
		if err != nil {
			return err
		}
		text := sentence("The store is copied to %s. To restore it: ulak serve --data %s", *to, *to)
		if len(keyFiles) > 0 {
			text += sentence("The generated keys are copied too (%s), so keep the backup as private as the server.", strings.Join(keyFiles, ", "))
		}
		if !slices.Contains(keyFiles, datadir.EncryptionKeyFile) {
			text += sentence("The backup holds no encryption key; a restore needs the one that the server has now.")
		}
		_, err = fmt.Fprint(command.OutOrStdout(), text)
		return err
	}
	return command
}

// backUp returns the key files that it copied. The database gets its name last, so a folder that has one is whole.
func backUp(ctx context.Context, from, to string) (keyFiles []string, err error) {
	if _, err := sqlite.Find(from); err != nil {
		return nil, err
	}
	if entries, err := os.ReadDir(to); len(entries) > 0 {
		return nil, withStatus(exitConflict, fmt.Errorf("%s is not empty, and a backup overwrites nothing; name a new folder", to))
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, badInput("--to: %w; name a new folder", err)
	}
	keys := map[string]string{}
	for _, file := range []string{datadir.AdminKeyFile, datadir.EncryptionKeyFile} {
		if keys[file], err = datadir.ReadKey(from, file); err != nil {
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
