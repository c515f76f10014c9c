package transfer

import (
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"
)

// postgresOnly are the tables that hold nothing which a SQLite store could have.
var postgresOnly = []string{"nodes", "outbox"}

func TestTheTwoSchemasStayInStep(t *testing.T) {
	s := newStores(t)
	sqliteKinds := map[string]string{"bigint": "INTEGER", "boolean": "INTEGER", "double precision": "REAL", "text": "TEXT", "bytea": "BLOB"}
	for name := range s.postgresLayout {
		if s.sqliteLayout[name] == nil && !slices.Contains(postgresOnly, name) {
			t.Errorf("only PostgreSQL has the table %s", name)
		}
	}
	for name, have := range s.sqliteLayout {
		var want []column
		for _, c := range s.postgresLayout[name] {
			want = append(want, column{c.name, sqliteKinds[c.kind]})
		}
		if name != "migrations" && !slices.Equal(have, want) {
			t.Errorf("in SQLite %s has\n%v\nand going by PostgreSQL it should have\n%v", name, have, want)
		}
	}

	rows, _ := s.postgres.Query(t.Context(), `SELECT table_name::text, column_name::text, is_nullable = 'YES',
		is_identity = 'YES' OR COALESCE(column_default, '') LIKE 'nextval%' FROM information_schema.columns WHERE table_schema = 'ulak'`)
	var (
		name, columnName   string
		nullable, numbered bool
	)
	_, err := pgx.ForEachRow(rows, []any{&name, &columnName, &nullable, &numbered}, func() error {
		if s.sqliteLayout[name] == nil || name == "migrations" {
			return nil
		}
		if numbered {
			t.Errorf("%s.%s draws from a sequence, which a copy would leave behind", name, columnName)
		}
		if s.isNullable(name, columnName) != nullable {
			t.Errorf("%s.%s can be NULL in one store only", name, columnName)
		}
		return nil
	})
	s.must(err)

	const format = `SELECT format || ' ' || oldest_format || ' ' || oldest_release FROM `
	var ofSQLite, ofPostgres string
	s.must(s.sqlite.QueryRowContext(t.Context(), format+`compatibility`).Scan(&ofSQLite))
	s.must(s.postgres.QueryRow(t.Context(), format+`ulak.compatibility`).Scan(&ofPostgres))
	if ofSQLite != ofPostgres {
		t.Errorf("the format is %s in SQLite and %s in PostgreSQL", ofSQLite, ofPostgres)
	}
}

func (s *stores) isNullable(table, column string) (nullable bool) {
	s.t.Helper()
	s.must(s.sqlite.QueryRowContext(s.t.Context(), `SELECT NOT ("notnull" OR pk) FROM pragma_table_info(?) WHERE name = ?`, table,
		column).Scan(&nullable))
	return nullable
}
