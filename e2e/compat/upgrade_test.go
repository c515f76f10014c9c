//go:build compat

package compat

import (
	"bytes"
	"log/slog"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func storeOfFormat1(t *testing.T, kind string) database {
	db := newDatabase(t, kind)
	_, err := db.Exec(read(t, "testdata/stores/0.1.0/"+kind+".sql"))
	must(t, err)
	return db
}

func (db database) table(name string) string {
	if db.config.DatabaseURL != "" {
		return "ulak." + name
	}
	return name
}

func (db database) wantFormat(t *testing.T, want int) {
	t.Helper()
	var format int
	must(t, db.QueryRow(`SELECT format FROM `+db.table("compatibility")).Scan(&format))
	if format != want {
		t.Fatalf("the store has format %d, want %d", format, want)
	}
}

func wantError(t *testing.T, err error, mention string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), mention) {
		t.Fatalf("got %v, want an error that mentions %q", err, mention)
	}
}

func onFormat1(t *testing.T, test func(*testing.T, database)) {
	for _, kind := range []string{"sqlite", "postgres"} {
		t.Run(kind, func(t *testing.T) { test(t, storeOfFormat1(t, kind)) })
	}
}

func TestAFailedMigrationChangesNothing(t *testing.T) {
	onFormat1(t, func(t *testing.T, db database) {
		_, err := db.Exec(`CREATE TABLE ` + db.table("blocked_prefixes") + ` (obstacle TEXT)`)
		must(t, err)
		wantError(t, ulak.Migrate(t.Context(), db.config), "left as it was")
		db.wantFormat(t, 1)

		// Had an earlier step stayed, it could not be taken again.
		_, err = db.Exec(`DROP TABLE ` + db.table("blocked_prefixes"))
		must(t, err)
		must(t, ulak.Migrate(t.Context(), db.config))
		db.wantFormat(t, 2)
	})
}

func TestTheUpgradeSaysWhatIsNoLongerBlocked(t *testing.T) {
	onFormat1(t, func(t *testing.T, db database) {
		var log bytes.Buffer
		config := db.config
		config.AdminKey, config.Logger = apitest.AdminKey, slog.New(slog.NewTextHandler(&log, nil))

		config.BlockedPrefixes = nil
		_, err := ulak.Open(t.Context(), config)
		wantError(t, err, "this store has blocked events that start with auth.")
		wantError(t, err, "--blocked-prefix audit.,auth.,kms.,subscription.payment.,subscription.renewal.failed,"+
			"subscription.upgrade.requested,user.email_verification,user.password")

		config.BlockedPrefixes = []string{"auth.", "user.", "subscription."}
		for range 2 {
			apitest.Serve(t, config).Stop()
		}
		if strings.Count(log.String(), "were blocked") != 1 ||
			!strings.Contains(log.String(), `auth.,user.,subscription.,audit.,kms." prefixes=audit.,kms.`) {
			t.Fatalf("want one warning that names audit. and kms., got:\n%s", &log)
		}
	})
}

func TestTheMigrationWaitsForOlderNodesToStop(t *testing.T) {
	db := storeOfFormat1(t, "postgres")
	const register = `INSERT INTO ulak.nodes (id, expires_at, sealing_key) VALUES (1, now() + interval '1 hour', 'key')`
	_, err := db.Exec(register)
	must(t, err)
	wantError(t, ulak.Migrate(t.Context(), db.config), "stop them all first")
	db.wantFormat(t, 1)

	_, err = db.Exec(`UPDATE ulak.nodes SET expires_at = now() - interval '1 second'`)
	must(t, err)
	must(t, ulak.Migrate(t.Context(), db.config))
	_, err = db.Exec(register)
	wantError(t, err, "format")
}
