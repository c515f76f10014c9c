package transfer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/ulak-webhooks/ulak/internal/pgtest"
	"github.com/ulak-webhooks/ulak/internal/store/sqlite"
)

const rowsEach = 3

// awkward returns a column's value in one of the rows, as PostgreSQL gives it. Columns differ, so that a mix-up shows.
func awkward(c column, index, row int) any {
	return map[string][rowsEach]any{
		"bigint":           {math.MaxInt64 - int64(index), math.MinInt64 + int64(index), int64(index)},
		"boolean":          {true, false, index%2 == 0},
		"double precision": {0.1, 1e308, float64(index)},
		"text":             {c.name + " İı 🎉\t\\N\r\n'\"", "", "007"},
		"bytea":            {bytes.Repeat([]byte{0, 0xff, byte(index)}, 50_000), []byte{}, []byte(c.name)},
	}[c.kind][row]
}

// fill puts rows into every table that a migration has made, and returns them.
func (s *stores) fill() map[string][][]any {
	filled := map[string][][]any{}
	for name := range s.sqliteLayout {
		if slices.Contains(ownTables, name) {
			continue
		}
		columns := s.postgresLayout[name]
		for row := range rowsEach {
			values := make([]any, len(columns))
			for i, c := range columns {
				if row < rowsEach-1 || !s.isNullable(name, c.name) {
					values[i] = awkward(c, i, row)
				}
			}
			s.inSQLite(fmt.Sprintf(`INSERT INTO %s (%s) VALUES (?%s)`, name, quoted(names(columns)...), strings.Repeat(", ?", len(columns)-1)),
				values...)
			filled[name] = append(filled[name], values)
		}
	}
	return filled
}

func (s *stores) copied(name string) [][]any {
	s.t.Helper()
	rows, _ := s.postgres.Query(s.t.Context(), `SELECT `+quoted(names(s.postgresLayout[name])...)+` FROM ulak.`+name)
	found, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) ([]any, error) { return row.Values() })
	s.must(err)
	return found
}

func (s *stores) expectRefusal(err error, cause string) {
	s.t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		s.t.Fatalf("the error is %v, want one that says %q", err, cause)
	}
}

func (s *stores) expectNothingCopied() {
	s.t.Helper()
	for name := range s.sqliteLayout {
		if !slices.Contains(ownTables, name) && len(s.copied(name)) > 0 {
			s.t.Errorf("%s has rows", name)
		}
	}
}

func TestEveryValueArrivesAsItWas(t *testing.T) {
	for _, route := range []string{"direct", "pgbouncer"} {
		t.Run(route, func(t *testing.T) {
			s := newStores(t)
			filled := s.fill()
			if route == "pgbouncer" {
				s.url = pgtest.Pooled(t, s.url)
			}
			var last Progress
			report, err := Run(t.Context(), s.folder, s.url, func(p Progress) { last = p })
			s.must(err)

			for _, lane := range filled["lanes"] {
				lane[slices.Index(names(s.postgresLayout["lanes"]), "owner")] = int64(0)
			}
			for name, want := range filled {
				got := s.copied(name)
				if len(got) != rowsEach || !slices.Contains(report.Counts, Count{name, rowsEach}) {
					t.Errorf("%s has %d rows and the report is %v, want %d", name, len(got), report.Counts, rowsEach)
				}
				for i, row := range want {
					if !slices.ContainsFunc(got, func(other []any) bool { return reflect.DeepEqual(other, row) }) {
						t.Errorf("row %d of %s has changed", i, name)
					}
				}
			}
			if total := int64(rowsEach * len(filled)); last.Done != total || last.Total != total {
				t.Errorf("progress ended at %+v, want %d of %d", last, total, total)
			}
		})
	}
}

func TestAFailedRunCopiesNothingAndCanBeRepeated(t *testing.T) {
	s := newStores(t)
	s.fill()

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	_, err := Run(ctx, s.folder, s.url, func(p Progress) {
		if p.Done > p.Total/2 {
			interrupt()
		}
	})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("an interrupted run gave %v", err)
	}
	s.expectNothingCopied()

	s.inSQLite(`UPDATE tenants SET name = ? WHERE id = '007'`, "a\x00b")
	_, err = s.run()
	s.expectRefusal(err, "column name")
	s.expectNothingCopied()
	s.inSQLite(`UPDATE tenants SET name = 'ab' WHERE id = '007'`)

	s.inPostgres(`CREATE FUNCTION drop_row() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
		CREATE TRIGGER lossy BEFORE INSERT ON ulak.queue FOR EACH ROW WHEN (NEW.pos < 0) EXECUTE FUNCTION drop_row()`)
	_, err = s.run()
	s.expectRefusal(err, "check queue: it has 3 rows in SQLite and 2 in PostgreSQL")
	s.expectNothingCopied()
	s.inPostgres(`DROP TRIGGER lossy ON ulak.queue`)

	_, err = s.run()
	s.must(err)
}

func TestAUsedTargetIsRefusedWithoutLockingIt(t *testing.T) {
	s := newStores(t)
	s.fill()
	s.inPostgres(`INSERT INTO ulak.sealing_keys VALUES ('theirs')`)
	s.inPostgres(`BEGIN; SELECT FROM ulak.api_keys`) // a lock on this table would wait for ever
	_, err := s.run()
	s.expectRefusal(err, "not empty (ulak.sealing_keys has rows)")
	if len(s.copied("events")) > 0 || len(s.copied("sealing_keys")) != 1 {
		t.Error("the target was changed")
	}
}

func TestAMissingSourceIsRefusedAndNotCreated(t *testing.T) {
	s := newStores(t)
	empty := t.TempDir()
	for _, s.folder = range []string{empty, filepath.Join(empty, "misspelt")} {
		_, err := s.run()
		s.expectRefusal(err, "there is no store in "+s.folder)
	}
	if left, err := os.ReadDir(empty); err != nil || len(left) > 0 {
		t.Errorf("the folder has %v (error %v)", left, err)
	}
}

func TestASourceInUseIsRefused(t *testing.T) {
	s := newStores(t)
	db, err := sqlite.Open(t.Context(), s.folder, false, slog.Default())
	s.must(err)
	defer func() { s.must(db.Close()) }()
	_, err = s.run()
	s.expectRefusal(err, "another Ulak process is using")
}

func TestWhatANewerReleaseAddedIsNotDroppedInSilence(t *testing.T) {
	for name, change := range map[string]string{
		"events": `ALTER TABLE events ADD novelty TEXT`, "novelties": `CREATE TABLE novelties (id TEXT)`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newStores(t)
			s.inSQLite(change)
			_, err := s.run()
			s.expectRefusal(err, fmt.Sprintf("the table %q differs", name))
		})
	}
}

func TestTheReportNamesTheKeysThatAreNeeded(t *testing.T) {
	s := newStores(t)
	s.inSQLite(`INSERT INTO sealing_keys VALUES ('retired'), ('used')`)
	s.inSQLite(`INSERT INTO endpoints (key, tenant, id, created_at, sealing_key) VALUES (1, 1, 'a', 1, 'used')`)
	report, err := s.run()
	s.must(err)
	if !slices.Equal(report.KnownKeys, []string{"retired", "used"}) || !slices.Equal(report.SealingKeys, []string{"used"}) {
		t.Errorf("known keys %v, sealing keys %v", report.KnownKeys, report.SealingKeys)
	}
}
