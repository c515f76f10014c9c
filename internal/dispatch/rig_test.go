package dispatch_test

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ulak-webhooks/ulak/internal/destination/kinds"
	"github.com/ulak-webhooks/ulak/internal/dispatch"
	"github.com/ulak-webhooks/ulak/internal/maintenance"
	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/seal"
	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/store/sqlite"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const (
	ms     = time.Millisecond
	second = time.Second
	minute = time.Minute
	hour   = time.Hour
	day    = 24 * time.Hour
	mib    = 1 << 20
)

// rig is one node in virtual time: a real store, a dispatcher, and a network of scripted receivers.
type rig struct {
	*testing.T
	folder  string
	key     string
	began   time.Time
	network *network
	faults  *faults
	reports reports

	// These take effect at the next start.
	profiles    string
	blocked     webhook.Blocklist
	maxInFlight int
	maxBytes    int
	maintenance *maintenance.Config // it ticks every second, which is too often for a test that spans days

	store  *store.Store
	sender kinds.Sender
	cancel context.CancelFunc
	work   sync.WaitGroup
}

// timeline runs a test against a started node with the default limits.
func timeline(t *testing.T, test func(r *rig)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, folder: t.TempDir(), key: seal.NewKey(), began: time.Now(), faults: &faults{}, maxInFlight: 1024, maxBytes: 64 * mib}
		r.network = &network{began: r.began, receivers: map[string]*receiver{}}
		r.open()
		r.start()
		defer func() {
			r.stop()
			r.must(r.store.Close())
		}()
		test(r)
		if n := r.reports.storeFailures.Load(); n > 0 && r.faults.injected.Load() == 0 {
			t.Errorf("the store failed %d times", n)
		}
	})
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) open() {
	keyring, err := seal.NewKeyring([]string{r.key})
	r.must(err)
	profiles, err := profile.Load([]byte(r.profiles))
	r.must(err)
	r.sender = kinds.Sender{Profiles: profiles, HTTP: r.network}
	db, err := sqlite.Open(r.Context(), r.folder, true, slog.Default())
	r.must(err)
	r.store, err = store.Open(r.Context(), faultyDatabase{db, r.faults}, store.Options{
		Keyring: keyring, Blocked: r.blocked, Log: slog.New(slog.DiscardHandler),
	})
	r.must(err)
}

func (r *rig) start() {
	ctx, cancel := context.WithCancel(r.Context())
	r.cancel = cancel
	d := &dispatch.Dispatcher{
		Store: r.store, Sender: r.sender, Observer: &r.reports,
		MaxInFlight: r.maxInFlight, MaxBytesInFlight: r.maxBytes, DrainTimeout: 20 * second,
	}
	r.work.Go(func() { d.Run(ctx) })
	if r.maintenance != nil {
		r.work.Go(func() { maintenance.Run(ctx, maintenance.Loops(d.Store, *r.maintenance), slog.Default()) })
	}
	synctest.Wait()
}

// stop drains, as on SIGTERM. The store stays open.
func (r *rig) stop() {
	r.cancel()
	r.work.Wait()
}

// restart keeps nothing but the files.
func (r *rig) restart() {
	r.stop()
	r.must(r.store.Close())
	r.open()
	r.start()
}

// runMaintenance lets the store do its background work for two seconds.
func (r *rig) runMaintenance() {
	ctx, cancel := context.WithTimeout(r.Context(), 2*second)
	defer cancel()
	periods := maintenance.Config{Retention: 30 * day, AuditRetention: 400 * day, PauseHold: 7 * day}
	maintenance.Run(ctx, maintenance.Loops(r.store, periods), slog.Default())
	synctest.Wait()
}

func (r *rig) now() time.Duration { return time.Since(r.began) }

// wait lets time pass, and everything happen that is due by then.
func (r *rig) wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (r *rig) waitUntil(at time.Duration) { r.wait(at - r.now()) }

// reports counts what the dispatcher tells its observer.
type reports struct{ attempts, pauses, expired, storeFailures atomic.Int64 }

func (o *reports) Attempted(*webhook.Endpoint, *store.Result)     { o.attempts.Add(1) }
func (o *reports) Paused(*webhook.Endpoint, webhook.StatusReason) { o.pauses.Add(1) }
func (o *reports) Expired(_ *webhook.Endpoint, deadLetters int)   { o.expired.Add(int64(deadLetters)) }
func (o *reports) StoreFailed(error)                              { o.storeFailures.Add(1) }
