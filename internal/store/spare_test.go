package store_test

import (
	"context"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

// spare holds migrated databases whose rows have been removed. Making one takes longer than most tests do.
var spare = make(chan string, cap(sites))

func borrowDatabase(t *testing.T) (url string) {
	select {
	case url = <-spare:
	default:
		url = pgtest.URL(t)
	}
	t.Cleanup(func() {
		if t.Failed() || t.Skipped() {
			return
		}
		ctx := context.Background()
		conn := must(pgx.Connect(ctx, url))(t)
		defer func() { _ = conn.Close(ctx) }()
		must(conn.Exec(ctx, `DO $$ DECLARE name text; BEGIN
			FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = 'ulak' AND tablename NOT IN ('compatibility', 'migrations') LOOP
				EXECUTE format('DELETE FROM ulak.%I', name);
			END LOOP; END $$`))(t)
		spare <- url
	})
	return url
}

// empty moves the site to a database that has never been migrated, and whose schema the test may change.
func (s *site) empty() {
	if s.folder == "" {
		s.use(pgtest.URL(s.t))
	}
}

func (s *site) use(url string) {
	s.url, s.direct = url, url
	if s.pooled {
		s.url = pgtest.Pooled(s.t, url)
	}
}
