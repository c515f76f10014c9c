package outbox

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

func TestNodesInstallTogether(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	routes := []string{url, pgtest.Pooled(t, url)}
	want(t, "an empty database is outdated", errors.Is(open(t, url).Check(t.Context()), ErrOutdated), true)
	var nodes errgroup.Group
	for i := range 6 {
		node := open(t, routes[i%2])
		nodes.Go(func() error { return node.Install(t.Context()) })
	}
	check(t, nodes.Wait())

	connect(t, url).publish("a")
	newRig(t, url, url).wantEvents("a") // it installs once more
}

func TestAMigrationGivesWayToPublishers(t *testing.T) {
	r := directRig(t)
	long := r.begin()
	long.publish("long")
	migrated := make(chan error, 1)
	go func() {
		migrated <- r.outbox.migrate(t.Context(), []string{
			initial, overloads, `ALTER TABLE ulak.outbox ADD extra text; INSERT INTO ulak.outbox_format VALUES (3, 2)`,
		})
	}()
	eventually(t, "the migration to wait", func() bool {
		return r.app.text(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`) == "1"
	})
	r.app.publish("meanwhile")
	long.exec(`COMMIT`)
	check(t, <-migrated)
	want(t, "format", r.app.text(`SELECT max(format) FROM ulak.outbox_format`), "3")
	r.wantEvents("long", "meanwhile") // and this release, now the previous one, still drains
}

func TestAReleaseThatIsTooOldSaysSo(t *testing.T) {
	r := directRig(t)
	r.app.exec(`INSERT INTO ulak.outbox_format VALUES (3, 3)`)
	_, stepErr := r.drainer.step(t.Context())
	for _, err := range []error{stepErr, r.outbox.Install(t.Context())} {
		if err == nil || !strings.Contains(err.Error(), "upgrade Ulak") {
			t.Errorf("got %v, want advice to upgrade", err)
		}
	}
}

func TestTheDocumentedGrantsAreEnough(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	admin := connect(t, url)
	name := admin.text(`current_database()`)
	as := func(role string) string { return strings.Replace(url, "postgres@", name+role+"@", 1) }
	exec := func(sql string) { admin.exec(strings.ReplaceAll(sql, "@", name)) }

	exec(`CREATE ROLE @_owner LOGIN; CREATE SCHEMA ulak AUTHORIZATION @_owner`)
	check(t, open(t, as("_owner")).Install(t.Context()))
	exec(`CREATE ROLE @_drainer LOGIN; GRANT USAGE ON SCHEMA ulak TO @_drainer;
		GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA ulak TO @_drainer`)
	r := newRig(t, url, as("_drainer"))
	r.app.publish("good", "not good")
	r.wantEvents("good")
	check(t, r.outbox.Retry(t.Context(), r.setAside()[0].ID))
}

func TestAnUpgradeKeepsRowsGrantsAndWhatRefersToTheFunction(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	admin := connect(t, url)
	name := admin.text(`current_database()`)
	as := func(role string) string { return strings.Replace(url, "postgres@", name+role+"@", 1) }
	exec := func(sql string) { admin.exec(strings.ReplaceAll(sql, "@", name)) }
	exec(`CREATE ROLE @_owner LOGIN; CREATE ROLE @_app LOGIN; CREATE ROLE @_other LOGIN; CREATE SCHEMA ulak AUTHORIZATION @_owner`)
	check(t, open(t, as("_owner")).migrate(t.Context(), []string{initial}))
	exec(`GRANT USAGE ON SCHEMA ulak TO @_app, @_other; GRANT EXECUTE ON FUNCTION ulak.publish TO @_app;
		CREATE FUNCTION paid() RETURNS text BEGIN ATOMIC SELECT ulak.publish('acme', 'a', '{}', 'wrapped'); END;
		ALTER DEFAULT PRIVILEGES GRANT EXECUTE ON FUNCTIONS TO @_other`)
	app := connect(t, as("_app"))
	app.publish("before")

	r := newRig(t, url, url)
	app.publish("prepared") // the driver has kept the statement
	app.exec(`SELECT paid(), ulak.publish('acme', 'a', jsonb_build_object('a', 1), 7)`)
	r.wantEvents("before", "prepared", "wrapped", "7")
	connect(t, as("_other")).wantError("42501", `SELECT ulak.publish('acme', 'a', '{}'::jsonb)`)
	app.wantError("42501", `SELECT ulak.add_to_outbox('acme', 'a', '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL)`)
	owners := admin.text(`SELECT string_agg(DISTINCT proowner::regrole::text, ' ') FROM pg_proc WHERE pronamespace = 'ulak'::regnamespace`)
	want(t, "the functions' owners", owners, name+"_owner")
}
