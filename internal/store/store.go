// Package store keeps everything that Ulak knows. Its SQL is shared by both databases, and all of a node's writes
// pass through one committer.
package store

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ulak-webhooks/ulak/internal/filter"
	"github.com/ulak-webhooks/ulak/internal/seal"
	"github.com/ulak-webhooks/ulak/internal/store/history"
	"github.com/ulak-webhooks/ulak/internal/store/query"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// never is a time, in microseconds, that does not come.
const never = query.Never

// Options configures a Store.
type Options struct {
	Keyring *seal.Keyring
	KeyFile KeyFile // nil unless the keyring was generated
	Blocked webhook.Blocklist
	// BlockedByProfile is what is also kept from the endpoints that have each profile.
	BlockedByProfile map[string]webhook.Blocklist
	// PublishRate is the events per second of tenants that have no limit of their own; zero means no limit.
	PublishRate int
	// PauseHold is only for telling when a waiting delivery expires.
	PauseHold time.Duration
	Log       *slog.Logger

	Observer Observer // may be nil
}

// Store is safe for concurrent use. A write that has been queued is waited for even if its context ends, so that its
// caller always learns what happened.
type Store struct {
	*history.History
	Scans ScanTurns

	troubles recentTroubles

	db       Database
	cluster  Cluster // nil on a single node
	forLanes Reader  // see laneReader
	keyring  *seal.Keyring
	blocked  webhook.Blocklist
	log      *slog.Logger

	blockedByProfile map[string]webhook.Blocklist

	committer *committer
	views     *cache[*view]
	apiKeys   *cache[*webhook.APIKey]
	enforced  *cache[*Enforced]
	typeNames *cache[*typeNames]
	filters   filter.Cache
	lease     atomic.Pointer[Lease]
	tallies   tallies
	keyUses   keyUses
	polls     waitingPolls

	tenantNames *cache[string]    // ids, by id or uid
	archived    *cache[*[]string] // one entry: the sorted names of archived event types

	replayStarted chan struct{}
	mailQueued    chan struct{}
	stepLoggedAt  atomic.Int64 // the second in which stepEach last logged

	rekeying    sync.Mutex // guards keyFile
	keyFile     KeyFile
	allowances  allowances
	observer    Observer
	leasesTaken atomic.Int64
}

// Open takes over a migrated database; it is closed with the store, or at once on an error.
func Open(ctx context.Context, db Database, options Options) (*Store, error) {
	s := &Store{
		db:      &closingDatabase{Database: &turnTakingDatabase{Database: db}},
		cluster: db.Cluster(), log: options.Log, observer: options.Observer,
		keyring: options.Keyring, keyFile: options.KeyFile, blocked: options.Blocked, blockedByProfile: options.BlockedByProfile,
		replayStarted: make(chan struct{}, 1), mailQueued: make(chan struct{}, 1),
	}
	s.forLanes = laneReader(s.db, s.cluster)
	s.History = history.New(s.db, s.blocked, options.PauseHold)
	s.allowances.standard = options.PublishRate
	s.views = newCache(s.cluster != nil, (*view).weight)
	s.apiKeys = newCache(s.cluster != nil, func(*webhook.APIKey) int { return 1 })
	s.tenantNames = newCache(s.cluster != nil, func(string) int { return 1 })
	s.archived = newCache(s.cluster != nil, func(*[]string) int { return 1 })
	s.enforced = newCache(s.cluster != nil, func(*Enforced) int { return 1 })
	s.enforced.trust = trustEnforcedFor
	s.typeNames = newCache(s.cluster != nil, func(*typeNames) int { return 1 })
	s.typeNames.trust = trustEnforcedFor
	latest, err := query.Value[webhook.Position](ctx, db, `SELECT pos FROM (SELECT max(pos) AS pos FROM ulak.events
		UNION ALL SELECT max(pos) FROM ulak.idempotency_keys) ends WHERE pos IS NOT NULL ORDER BY pos DESC`)
	if err != nil {
		_ = db.Close()
		return nil, err
	}
	s.committer = startCommitter(s, latest)
	if err := s.resumeFanOuts(ctx); err != nil {
		_ = s.Close()
		return nil, err
	}
	if err := s.checkKeyring(ctx); err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error {
	_, err := query.Value[int64](ctx, s.db, `SELECT oldest_format FROM ulak.compatibility`)
	return err
}

// Close finishes the writes that are queued and closes the database.
func (s *Store) Close() error {
	s.polls.setStopped(true)
	if err := s.WriteTallies(context.Background()); err != nil {
		s.log.Warn("the latest attempts are missing from the statistics", "error", err)
	}
	if err := s.WriteKeyUses(context.Background()); err != nil {
		s.log.Warn("the latest uses of API keys are not recorded", "error", err)
	}
	s.committer.stop()
	return s.db.Close()
}
