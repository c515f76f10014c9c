package bench

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/ulak-webhooks/ulak/internal/pgurl"
	"github.com/ulak-webhooks/ulak/internal/store/sqlite"
)

// storage is a scratch folder and, on PostgreSQL, a scratch database. No existing store is ever touched.
type storage struct {
	folder              string
	server, url, dbName string
}

func (b *bench) newStorage(ctx context.Context, folderOnly bool) (_ *storage, err error) {
	s := &storage{server: b.DatabaseURL}
	s.folder, err = os.MkdirTemp(b.Folder, "ulak-bench-")
	if err != nil || folderOnly || s.server == "" {
		return s, err
	}
	address, err := url.Parse(pgurl.Tidy(s.server))
	if err != nil || !strings.HasPrefix(address.Scheme, "postgres") || address.Query().Has("dbname") {
		return nil, errors.Join(errors.New("--database-url must be of the form postgres://user:password@host:5432/database"), s.remove(ctx))
	}
	name := "ulak_bench_" + strings.ToLower(rand.Text())
	if err := s.onServer(ctx, "CREATE DATABASE "+name); err != nil {
		return nil, errors.Join(err, s.remove(ctx))
	}
	address.Path = "/" + name
	s.dbName, s.url = name, address.String()
	return s, nil
}

func (s *storage) onServer(ctx context.Context, sql string, into ...any) error {
	return runSQL(ctx, s.server, sql, into...)
}

func (s *storage) inDatabase(ctx context.Context, sql string, into ...any) error {
	return runSQL(ctx, s.url, sql, into...)
}

// runSQL runs a statement, and scans its row if it is given somewhere to.
func runSQL(ctx context.Context, url, sql string, into ...any) error {
	config, err := pgurl.Parse(url)
	if err != nil {
		return fmt.Errorf("--database-url %w", err)
	}
	conn, err := pgx.ConnectConfig(ctx, config.ConnConfig)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	if len(into) > 0 {
		return conn.QueryRow(ctx, sql).Scan(into...)
	}
	_, err = conn.Exec(ctx, sql)
	return err
}

func (s *storage) bytes(ctx context.Context) (size int64, err error) {
	if s.dbName != "" {
		err = s.onServer(ctx, "SELECT pg_database_size('"+s.dbName+"')", &size)
		return size, err
	}
	file, err := os.Stat(filepath.Join(s.folder, sqlite.FileName))
	if err != nil {
		return 0, err
	}
	return file.Size(), nil
}

func (s *storage) remove(ctx context.Context) (err error) {
	if s.dbName != "" {
		err = s.onServer(context.WithoutCancel(ctx), "DROP DATABASE "+s.dbName+" WITH (FORCE)")
	}
	return errors.Join(err, os.RemoveAll(s.folder))
}
