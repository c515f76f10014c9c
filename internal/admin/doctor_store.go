package admin

import (
	"context"
	"log/slog"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/store/postgres"
	"github.com/ulak-webhooks/ulak/internal/store/sqlite"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const (
	quickToRead = 256 << 20
	longLog     = 1 << 30

	smallSkew = 2 * time.Second
	largeSkew = time.Minute

	restore   = "stop the server, keep this folder, and restore a backup"
	syncClock = "synchronise the clocks with NTP: retries and signatures go by them"
)

func (c *checkup) checkStore(ctx context.Context, keyIDs []string) {
	open := c.checkSQLite
	if c.DatabaseURL != "" {
		open = c.checkPostgres
	}
	db, running := open(ctx)
	if db == nil {
		return
	}
	defer func() { _ = db.Close() }() // it was only read
	condition, err := store.Examine(ctx, db)
	if err != nil {
		c.noteError("store", err, "try again, and restore a backup if the store is damaged")
		return
	}
	c.checkKeys(condition, keyIDs)
	c.checkProfilesInUse(condition)
	c.checkKindsInUse(condition)
	if ahead := time.Until(condition.Newest); ahead > smallSkew {
		c.note("clock", bySkew(ahead), syncClock, "the newest event was accepted %s in the future; this clock is behind, or was ahead",
			ahead.Round(time.Second))
	} else if c.DatabaseURL == "" {
		c.note("clock", Fine, "", "no event is newer than this machine's clock")
	}
	c.checkBacklog(condition, running)
}

func bySkew(skew time.Duration) Verdict {
	if skew.Abs() > largeSkew {
		return Problem
	}
	return Warning
}

func (c *checkup) checkSQLite(ctx context.Context) (_ store.Database, running bool) {
	path, err := sqlite.Find(c.DataDir)
	if err != nil {
		c.noteError("store", err, "run this as the server's user")
		return nil, false
	}
	db, err := sqlite.OpenToRead(ctx, c.DataDir)
	if err != nil {
		c.noteError("store", err, "run this as the server's user; if the file is damaged, "+restore)
		return nil, false
	}
	if folder, err := os.Stat(c.DataDir); err == nil && folder.Mode()&0o007 != 0 && runtime.GOOS != "windows" {
		c.note("store", Warning, "chmod 700 "+c.DataDir, "the data folder is open to other users")
	}
	if log, err := os.Stat(path + "-wal"); err == nil && log.Size() > longLog {
		c.note("store", Warning, "end any program that has been reading the store for long", "the write-ahead log has grown to %d MiB",
			log.Size()>>20)
	}
	c.checkForDamage(ctx, db, path)
	server := runningServer(ctx, c.DataDir)
	if server != "" {
		c.note("server", Fine, "", "listening on %s", server)
	}
	return db, server != ""
}

func (c *checkup) checkForDamage(ctx context.Context, db *sqlite.DB, path string) {
	if file, err := os.Stat(path); err == nil && file.Size() > quickToRead && !c.thorough {
		c.note("store", Fine, "", "SQLite, %d MiB; --thorough would read all of it for damage", file.Size()>>20)
		return
	}
	damage, err := db.FindDamage(ctx)
	switch {
	case damage != "":
		c.note("store", Problem, restore, "%s is damaged: %s", path, damage)
	case err != nil:
		c.noteError("store", err, restore)
	default:
		c.note("store", Fine, "", "SQLite, in this release's format and undamaged")
	}
}

func (c *checkup) checkPostgres(ctx context.Context) (_ store.Database, running bool) {
	const reach = "check database-url, and that the primary is up and takes connections from here"
	db, err := postgres.Open(ctx, c.DatabaseURL, false, slog.New(slog.DiscardHandler))
	if err != nil {
		c.noteError("store", err, reach)
		return nil, false
	}
	server, err := db.Examine(ctx)
	if err != nil {
		c.noteError("store", err, reach)
		_ = db.Close()
		return nil, false
	}
	c.note("store", Fine, "", "PostgreSQL %s, in this release's format", server.Version)
	if !server.Fsync {
		c.note("store", Warning, "set fsync = on", "fsync is off, so a power cut can lose accepted events")
	}
	if !server.Autovacuum {
		c.note("store", Warning, "set autovacuum = on", "autovacuum is off, so the queue slows down and erased rows stay on disk")
	}
	if server.OldestTransaction > time.Hour {
		c.note("store", Warning, "find it in pg_stat_activity, and end it", "a transaction has been open for %s, which holds back vacuum",
			server.OldestTransaction)
	}
	if skew := server.ClockAhead.Abs(); skew > smallSkew {
		c.note("clock", bySkew(skew), syncClock, "this machine's clock and the database's are %s apart", skew.Round(time.Second))
	} else {
		c.note("clock", Fine, "", "within %s of the database's", smallSkew)
	}
	if server.Nodes > 0 {
		c.note("server", Fine, "", "%s running", webhook.Counted(server.Nodes, "node is", "nodes are"))
	}
	return db, server.Nodes > 0
}

func (c *checkup) checkKeys(condition store.Condition, given []string) {
	isGiven := func(id string) bool { return slices.Contains(given, id) }
	if len(condition.KnownKeys) > 0 && !slices.ContainsFunc(condition.KnownKeys, isGiven) {
		c.note("keys", Problem, "give its key as encryption-key", "the store needs encryption key %s, which is not given",
			strings.Join(condition.KnownKeys, " or "))
		return
	}
	before := len(c.findings)
	for _, id := range slices.Sorted(maps.Keys(condition.SealedWith)) {
		endpoints := webhook.Counted(condition.SealedWith[id], "endpoint", "endpoints")
		if !isGiven(id) {
			c.note("keys", Problem, "add that key to encryption-key", "the secrets of %s are sealed with key %s, which is not given",
				endpoints, id)
		} else if id != given[0] {
			c.note("keys", Warning, "run `ulak rekey` before you drop it", "the secrets of %s are still sealed with the older key %s",
				endpoints, id)
		}
	}
	if len(c.findings) == before && len(given) > 0 {
		c.note("keys", Fine, "", "no secret needs a key other than %s", given[0])
	}
}

func (c *checkup) checkBacklog(condition store.Condition, running bool) {
	const start = "start `ulak serve`"
	backlog := condition.Backlog
	if !running {
		c.note("server", Warning, start, "none was found running")
	}
	pending := webhook.Counted(int(backlog.Size), "delivery is pending", "deliveries are pending")
	if backlog.Size > 0 {
		pending += ", the oldest for " + time.Since(backlog.Oldest).Round(time.Second).String()
	}
	switch {
	case condition.Neglected > 0 && running:
		c.note("backlog", Problem, "look for errors in the log; if there are none, add a node",
			"%s; no node has taken the due work of %s for over a minute",
			pending, webhook.Counted(condition.Neglected, "endpoint", "endpoints"))
	case backlog.Size > 0 && !running:
		c.note("backlog", Warning, start, "%s", pending)
	case backlog.Size > 0 && time.Since(backlog.Oldest) > time.Hour:
		c.note("backlog", Warning, "see whose they are with `ulak deliveries --status pending`", "%s", pending)
	default:
		c.note("backlog", Fine, "", "%s", pending)
	}
	if condition.Paused > 0 {
		c.note("backlog", Warning,
			"list them with `ulak endpoints --status paused`, and resume each before pause-hold makes dead letters of its backlog",
			"%s paused", webhook.Counted(condition.Paused, "endpoint is", "endpoints are"))
	}
	if condition.Failing > 0 {
		c.note("backlog", Warning, "see why with `ulak incidents`, or in the console", "%s failing",
			webhook.Counted(condition.Failing, "endpoint is", "endpoints are"))
	}
	if condition.Erasures > 0 {
		c.note("backlog", Warning, "keep a server running until that is done", "%s not finished",
			webhook.Counted(condition.Erasures, "erasure is", "erasures are"))
	}
}
