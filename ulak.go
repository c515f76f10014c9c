// Package ulak runs the Ulak webhook service inside a Go program: Open it, serve its Handler, keep Run going to
// deliver, and Publish events.
package ulak

import (
	"context"
	"errors"
	"net/http"
	"sync"

	"github.com/ulak-webhooks/ulak/internal/auth"
	"github.com/ulak-webhooks/ulak/internal/descriptors"
	"github.com/ulak-webhooks/ulak/internal/destination/kinds"
	"github.com/ulak-webhooks/ulak/internal/dispatch"
	"github.com/ulak-webhooks/ulak/internal/maintenance"
	"github.com/ulak-webhooks/ulak/internal/metrics"
	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/trace"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Ulak is one node. It is safe for concurrent use.
type Ulak struct {
	config     Config
	store      *store.Store
	senders    senders
	dispatcher *dispatch.Dispatcher
	background []maintenance.Loop
	publisher  service.Publisher
	sources    sources
	handler    http.Handler
	counts     *metrics.Counts
	metrics    http.Handler
	tracer     *trace.Tracer // nil if tracing is off

	open    context.Context // ends with Close
	close   context.CancelFunc
	running sync.Mutex
	closed  func() error
}

// Open opens the store, migrating it if need be. Events can be published at once; they are delivered while Run runs.
// The context bounds only the opening. If it fails, it closes Config.Destinations.
func Open(ctx context.Context, config Config) (*Ulak, error) {
	u, profiles, err := openParts(ctx, config)
	if err != nil {
		if closing := kinds.Close(config.Destinations); closing != nil {
			return nil, errors.Join(err, closing)
		}
		return nil, err
	}
	if err := u.assemble(ctx, profiles); err != nil {
		return nil, errors.Join(err, u.Close())
	}
	return u, nil
}

// openParts returns a node that Close can close.
func openParts(ctx context.Context, config Config) (*Ulak, *profile.Set, error) {
	config, err := config.withDefaults()
	if err != nil {
		return nil, nil, err
	}
	if faults := config.faults(); len(faults) > 0 {
		return nil, nil, faults[0]
	}
	profiles, err := loadProfiles(config)
	if err != nil {
		return nil, nil, err
	}
	u := &Ulak{counts: metrics.NewCounts()}
	u.senders, err = newSenders(config, profiles)
	if err != nil {
		return nil, nil, err
	}
	err = u.sources.addConfigured(ctx, config)
	if err == nil {
		u.store, err = openStore(ctx, &config, profiles, u.counts)
	}
	if err != nil {
		u.sources.close()
		return nil, nil, err
	}
	u.config = config
	u.open, u.close = context.WithCancel(context.WithoutCancel(ctx))
	u.closed = sync.OnceValue(u.shutDown)
	return u, profiles, nil
}

func (u *Ulak) assemble(ctx context.Context, profiles *profile.Set) error {
	config := u.config
	if err := u.store.WarnOnceOfFormerBlocks(ctx); err != nil {
		return err
	}
	if err := u.sources.addStoreOutbox(ctx, config); err != nil {
		return err
	}
	adminKeys := append([]string{config.AdminKey}, config.OtherAdminKeys...)
	authenticator, err := auth.New(u.open, adminKeys, u.store, auth.JWTOptions(config.JWT), config.Logger)
	if err != nil {
		return err
	}
	u.tracer, err = config.newTracer()
	if err != nil {
		return err
	}
	tenantsTransform, err := config.tenantsTransform()
	if err != nil {
		return err
	}
	strictCatalog, err := config.strictCatalog()
	if err != nil {
		return err
	}
	useCases := service.New(service.Options{
		Store: u.store, Profiles: profiles, DefaultProfile: config.Profile, Sender: u.senders.Sender,
		Blocked: config.blocklist(profiles), Limits: config.Limits.forCallers(), Outboxes: u.sources.forOperators(), Log: config.Logger,
		AuditLog: config.Monitoring.AuditLogger, Tracer: u.tracer, SendsMail: config.Mail.isOn(),
		MostWaitingPolls: descriptors.Divide(descriptors.Limit()).Incoming / 2, TenantsTransform: tenantsTransform,
		StrictCatalog: strictCatalog,
	})
	u.metrics = u.newMetricsHandler(useCases)
	routes, err := u.newRouter(useCases, authenticator)
	if err != nil {
		return err
	}
	u.handler = u.tracer.Continue(routes)
	u.dispatcher = &dispatch.Dispatcher{
		Store: u.store, Sender: u.senders.Sender, Observer: &deliveryLog{log: config.Logger, tracer: u.tracer, kinds: u.senders.Kinds},
		MaxInFlight: u.senders.inFlight, MaxBytesInFlight: config.Limits.BytesInFlight, DrainTimeout: config.DrainTimeout,
	}
	u.background = maintenance.Loops(u.store, maintenance.Config{
		Retention: config.Retention, AuditRetention: config.AuditRetention, PauseHold: config.PauseHold,
		DeadLetterWindow: config.Monitoring.DeadLetterWindow, NotifyAfter: config.NotifyAfter, SendsMail: config.Mail.isOn(),
	})
	u.publisher, err = useCases.Publisher(auth.Principal{Subject: "program", Permissions: []webhook.Permission{webhook.PermissionPublish}})
	return err
}

// Handler serves the HTTP API, the portal, /metrics, /healthz and /readyz. To mount it under a prefix, use http.StripPrefix, and
// end Config.PublicURL with that prefix.
func (u *Ulak) Handler() http.Handler { return u.handler }

// Run delivers events, and takes in those of outboxes and brokers, until ctx ends or Close is called. It then waits for
// the attempts under way, records them and returns nil. It outlasts any outage of the store.
func (u *Ulak) Run(ctx context.Context) error {
	if !u.running.TryLock() {
		return errors.New("ulak: Run is already running")
	}
	defer u.running.Unlock()
	if u.open.Err() != nil {
		return errors.New("ulak: Run after Close")
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(u.open, stop)()

	var work sync.WaitGroup
	work.Go(func() { u.dispatcher.Run(ctx) })
	work.Go(func() { u.store.HoldLongPolls(ctx) })
	work.Go(func() { u.sendMail(ctx) })
	work.Go(func() { maintenance.Run(ctx, u.background, u.config.Logger) })
	for _, origin := range u.sources.all {
		work.Go(func() { origin.Run(ctx, u.publisher) })
	}
	work.Wait()
	return nil
}

// Close stops Run, waits for it, and closes the store. Stop serving the Handler first.
func (u *Ulak) Close() error { return u.closed() }

func (u *Ulak) shutDown() error {
	u.close()
	u.running.Lock()
	defer u.running.Unlock()
	u.sources.close()
	u.tracer.Close()
	u.senders.client.Close()
	u.senders.Scripts.Pool.Close()
	return errors.Join(kinds.Close(u.config.Destinations), u.store.Close())
}
