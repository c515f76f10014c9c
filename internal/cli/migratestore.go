package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/internal/datadir"
	"github.com/ulak-webhooks/ulak/internal/seal"
	"github.com/ulak-webhooks/ulak/internal/store/transfer"
)

func newMigrateStoreCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "migrate-store",
		Short: "Copy a stopped SQLite installation to an empty PostgreSQL store",
		Long: `Copy the SQLite store in --data to the empty PostgreSQL store at --database-url, with
pending deliveries, history, API keys and sealed secrets. Stop the server first.

Everything is copied or nothing is, so a run that fails can simply be repeated.`,
		Args: onlyFlags,
	}
	settings := addSettings(command, "data", "database-url")
	command.Flag("database-url").Usage = "postgres://… of the database to fill"
	command.RunE = func(command *cobra.Command, _ []string) error {
		o, err := settings.load()
		if err != nil {
			return err
		}
		if o.DatabaseURL == "" {
			return errors.New("database-url is required; give the postgres://… URL of the database to fill")
		}
		meter := newCopyMeter(command.ErrOrStderr())
		report, err := transfer.Run(command.Context(), o.DataDir, o.DatabaseURL, meter.show)
		meter.end()
		if err != nil {
			return o.withOrigin(err)
		}
		describeCopy(command.OutOrStdout(), o.DataDir, report)
		return nil
	}
	return command
}

// copyMeter draws a bar on a terminal, and elsewhere writes a line now and then.
type copyMeter struct {
	out      io.Writer
	terminal bool
	table    string
	shownAt  time.Time
}

func newCopyMeter(out io.Writer) *copyMeter {
	file, isFile := out.(*os.File)
	return &copyMeter{out: out, terminal: isFile && isatty.IsTerminal(file.Fd())}
}

func (m *copyMeter) show(p transfer.Progress) {
	const width = 24
	every := 5 * time.Second
	if m.terminal {
		every = 100 * time.Millisecond
	}
	if p.Table == m.table && time.Since(m.shownAt) < every {
		return
	}
	m.table, m.shownAt = p.Table, time.Now()
	percent := int(100 * p.Done / max(p.Total, p.Done, 1))
	state := fmt.Sprintf("%3d%% %d of %d rows, copying %s", percent, p.Done, p.Total, p.Table)
	if m.terminal {
		fmt.Fprintf(m.out, "\r[%-*s] %s\x1b[K", width, strings.Repeat("#", percent*width/100), state)
	} else {
		fmt.Fprintln(m.out, state)
	}
}

func (m *copyMeter) end() {
	if m.terminal {
		fmt.Fprint(m.out, "\r\x1b[K")
	}
}

func describeCopy(out io.Writer, folder string, report transfer.Report) {
	fmt.Fprintln(out, "The store is in PostgreSQL, where each table has as many rows as in SQLite:")
	for _, count := range report.Counts {
		fmt.Fprintf(out, "  %-20s %12d\n", count.Table, count.Rows)
	}
	fmt.Fprintln(out, "\nStart every node with the same database-url and these keys:")
	admin := "the one that the old server was given, or a new one"
	if key, _ := datadir.ReadKey(folder, datadir.AdminKeyFile); key != "" {
		admin = "in " + filepath.Join(folder, datadir.AdminKeyFile) + ", unless the old server was given another"
	}
	fmt.Fprintln(out, "  admin-key       "+admin)
	for _, place := range encryptionKeyPlaces(folder, report) {
		fmt.Fprintln(out, "  encryption-key  "+place)
	}
	fmt.Fprintf(out, "\nThe store in %s is still whole. Do not serve it beside the nodes: both would send the pending deliveries.\n", folder)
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
