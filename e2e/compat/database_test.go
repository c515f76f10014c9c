//go:build compat

package compat

import (
	"database/sql"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/destination/s3"
	"github.com/ulak-webhooks/ulak/internal/apitest"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
	"github.com/ulak-webhooks/ulak/internal/store/sqlite"
)

const century = 100 * 365 * 24 * time.Hour // a fixture only gets older

// database is an empty store of either kind.
type database struct {
	*sql.DB
	config      ulak.Config
	dumpCommand []string
	tablesQuery string
}

func newDatabase(t *testing.T, kind string) database {
	db := database{config: ulak.Config{
		DataDir: t.TempDir(), Retention: century, PauseHold: century, BlockedPrefixes: []string{"auth."},
		EncryptionKeys: []string{"dGhlIGtleSB0aGF0IHNlYWxzIHRoZSBmaXh0dXJlcyE="},
		Destinations:   []destination.Kind{s3.New()},
		PublicURL:      "https://hooks.example", Mail: ulak.MailConfig{Sender: &apitest.Mailbox{}},
	}}
	var err error
	if kind == "postgres" {
		db.config.DatabaseURL = pgtest.URL(t)
		db.DB, err = sql.Open("pgx", db.config.DatabaseURL)
		db.dumpCommand = []string{"pg_dump", "--inserts", "--no-owner", db.config.DatabaseURL}
		db.tablesQuery = `SELECT 'ulak.' || tablename FROM pg_tables WHERE schemaname = 'ulak'`
	} else {
		file := filepath.Join(db.config.DataDir, sqlite.FileName)
		db.DB, err = sql.Open("sqlite", file+"?_pragma=busy_timeout(60000)")
		db.dumpCommand = []string{"sqlite3", file, ".dump"}
		db.tablesQuery = `SELECT name FROM sqlite_schema WHERE type = 'table'`
	}
	must(t, err)
	db.SetMaxIdleConns(0) // so that nothing of the test's is open beside Ulak
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

// notSQL matches blank lines, and pg_dump's comments and commands for psql.
var notSQL = regexp.MustCompile(`(?m)^(--.*|\\.*)?\n`)

func (db database) dump(t *testing.T) string {
	text, err := exec.Command(db.dumpCommand[0], db.dumpCommand[1:]...).Output()
	if err != nil {
		t.Fatalf("%s: %v", db.dumpCommand[0], err)
	}
	return notSQL.ReplaceAllString(string(text), "")
}

func (db database) countRows(t *testing.T) map[string]int {
	tables, err := db.Query(db.tablesQuery)
	must(t, err)
	defer tables.Close()
	counts := map[string]int{}
	for tables.Next() {
		var table string
		var count int
		must(t, tables.Scan(&table))
		must(t, db.QueryRow(`SELECT count(*) FROM `+table).Scan(&count))
		counts[table] = count
	}
	must(t, tables.Err())
	return counts
}
