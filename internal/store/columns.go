package store

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Times are stored as microseconds since 1970, and the zero time as 0.
func micros(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMicro()
}

func fromMicros(n int64) time.Time {
	if n == 0 {
		return time.Time{}
	}
	return time.UnixMicro(n).UTC()
}

// now is the present at the precision with which it is stored.
func now() time.Time { return fromMicros(time.Now().UnixMicro()) }

type timeColumn struct{ into *time.Time }

func (c timeColumn) Scan(value any) error {
	n, _ := value.(int64)
	*c.into = fromMicros(n)
	return nil
}

type durationColumn struct{ into *time.Duration }

func (c durationColumn) Scan(value any) error {
	n, _ := value.(int64)
	*c.into = time.Duration(n) * time.Microsecond
	return nil
}

type jsonColumn[T any] struct{ into *T }

func fromJSON[T any](into *T) jsonColumn[T] { return jsonColumn[T]{into} }

func (c jsonColumn[T]) Scan(value any) error {
	text, _ := value.(string)
	if text == "" {
		return nil
	}
	return json.Unmarshal([]byte(text), c.into)
}

func toJSON[T any](value T) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("store: %T has no JSON form: %v", value, err))
	}
	return string(text)
}

func listToJSON[T any](list []T) string {
	if len(list) == 0 {
		return ""
	}
	return toJSON(list)
}

// collect scans every row of a result.
func collect[T any](rows Rows, scan func(Row) (T, error)) ([]T, error) {
	defer rows.Close()
	var all []T
	for rows.Next() {
		one, err := scan(rows)
		if err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, rows.Err()
}

func queryAll[T any](ctx context.Context, db Reader, scan func(Row) (T, error), sql string, args ...any) ([]T, error) {
	rows, err := db.Query(ctx, sql, args...)
	if err != nil {
		return nil, err
	}
	return collect(rows, scan)
}

func queryOne[T any](ctx context.Context, db Reader, scan func(Row) (T, error), sql string, args ...any) (one T, found bool, err error) {
	all, err := queryAll(ctx, db, scan, sql, args...)
	if len(all) == 0 {
		return one, false, err
	}
	return all[0], true, nil
}

// queryValue returns the first column of the first row, or the zero value if there is no row.
func queryValue[T any](ctx context.Context, db Reader, sql string, args ...any) (T, error) {
	value, _, err := queryOne(ctx, db, scanValue[T], sql, args...)
	return value, err
}

func scanValue[T any](row Row) (value T, err error) {
	err = row.Scan(&value)
	return value, err
}

// missing returns err, or else a not-found error unless found.
func missing(found bool, err error, noun, id string) error {
	if err == nil && !found {
		return webhook.NotFound(noun, id)
	}
	return err
}
