package transfer

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// copyTable streams a table through COPY, holding one row at a time.
func copyTable(ctx context.Context, from source, to target, t table, copied func()) error {
	columns := names(t.columns)
	rows, err := from.db.Search(ctx, `SELECT `+quoted(columns...)+` FROM `+quoted(t.name))
	if err != nil {
		return err
	}
	defer rows.Close()

	values, places := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		places[i] = &values[i]
	}
	_, err = to.CopyFrom(ctx, t.identifier(), columns, pgx.CopyFromFunc(func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		if err := rows.Scan(places...); err != nil {
			return nil, err
		}
		for i, c := range t.columns {
			values[i] = c.convert(values[i])
		}
		copied()
		return values, nil
	}))
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Where != "" {
		return fmt.Errorf("%w, at %s", err, refusal.Where) // the row and column; a binary COPY quotes no value
	}
	return err
}

// convert turns a value from SQLite into the column's type.
func (c column) convert(value any) any {
	switch typed := value.(type) {
	case int64:
		if c.kind == "boolean" {
			return typed != 0
		}
	case []byte:
		if typed == nil {
			return []byte{} // an empty blob, which must not become NULL
		}
	}
	return value
}
