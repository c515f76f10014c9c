package metrics

import (
	"context"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const (
	// readTimeout is well inside Prometheus's 10 s, so that a silent database does not hide the other metrics.
	readTimeout = 4 * time.Second

	// A count of the backlog is kept this many times as long as it took, so that a large one costs 1% of a connection.
	keepCountFor = 100
	oldestCount  = time.Minute
)

// Node is what a scrape looks at.
type Node struct {
	Store         *store.Store
	Outboxes      []Outbox
	Brokers       []Broker
	BlockedEvents func() map[string]int64
}

// Outbox reports how far its drainer is behind.
type Outbox interface {
	Lag(ctx context.Context) (lag time.Duration, setAside int64, err error)
}

func (n Node) blocked() (total float64) {
	for _, count := range n.BlockedEvents() {
		total += float64(count)
	}
	return total
}

var (
	storeUp     = describe("ulak_store_up", "Whether the store answered this scrape.")
	backlogSize = describe("ulak_backlog_deliveries", "Pending deliveries of the deployment, those of paused endpoints included.")
	backlogAge  = describe("ulak_backlog_oldest_age_seconds", "Age of the oldest pending delivery.")
	mailWaiting = describe("ulak_mail_waiting", "Mails of the deployment that the mail server has not taken yet.")
	mailAge     = describe("ulak_mail_oldest_age_seconds", "Age of the oldest of those.")
	laneWait    = describe("ulak_unleased_lane_wait_seconds", "How long an endpoint's work has been due with no node taking it.")
	leaseValid  = describe("ulak_lease_valid", "Whether this node may send.")
	leasedLanes = describe("ulak_leased_lanes", "Endpoints whose work this node holds.")
	leasesTaken = describe("ulak_leases_total", "Leases that this node has taken; all but the first follow a loss.")
	outboxUp    = describe("ulak_outbox_up", "Whether every outbox answered this scrape.")
	outboxLag   = describe("ulak_outbox_lag_seconds", "Age of the first row that waits in an outbox.")
	setAside    = describe("ulak_outbox_set_aside_rows",
		"Outbox rows and broker messages that could not become events, up to 10000 of each place.")
)

func describe(name, help string) *prometheus.Desc { return prometheus.NewDesc(name, help, nil, nil) }

// state is read only when somebody scrapes. What cannot be read is left out, not shown as zero.
type state struct {
	node Node

	mu        sync.Mutex
	backlog   webhook.Backlog
	recountAt time.Time
}

// Describe sends nothing, as the metrics differ from scrape to scrape.
func (*state) Describe(chan<- *prometheus.Desc) {}

type gauges chan<- prometheus.Metric

func (g gauges) set(desc *prometheus.Desc, value float64) {
	g <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value)
}

func (g gauges) flag(desc *prometheus.Desc, on bool) {
	g.set(desc, map[bool]float64{true: 1}[on])
}

func (s *state) Collect(metrics chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
	defer cancel()
	out, lease := gauges(metrics), s.node.Store.LeaseState()
	out.flag(leaseValid, lease.Valid)
	out.set(leasedLanes, float64(lease.Lanes))
	out <- prometheus.MustNewConstMetric(leasesTaken, prometheus.CounterValue, float64(lease.Taken))
	collectBrokers(s.node.Brokers, out)

	var reads sync.WaitGroup
	reads.Go(func() { out.flag(storeUp, s.collectStore(ctx, out) == nil) })
	reads.Go(func() { s.collectSources(ctx, out) })
	reads.Wait()
}

func (s *state) collectStore(ctx context.Context, out gauges) error {
	wait, err := s.node.Store.LongestLaneWait(ctx)
	if err != nil {
		return err
	}
	out.set(laneWait, wait.Seconds())
	mail, err := s.node.Store.WaitingMail(ctx)
	if err != nil {
		return err
	}
	out.set(mailWaiting, float64(mail.Size))
	out.set(mailAge, ageOf(mail).Seconds())

	s.mu.Lock()
	defer s.mu.Unlock()
	if began := time.Now(); began.After(s.recountAt) {
		s.backlog, err = s.node.Store.WholeBacklog(ctx)
		if err != nil {
			return err
		}
		s.recountAt = began.Add(min(keepCountFor*time.Since(began), oldestCount))
	}
	out.set(backlogSize, float64(s.backlog.Size))
	out.set(backlogAge, ageOf(s.backlog).Seconds())
	return nil
}

func ageOf(waiting webhook.Backlog) time.Duration {
	if waiting.Size == 0 {
		return 0
	}
	return max(time.Since(waiting.Oldest), 0)
}

func (s *state) collectSources(ctx context.Context, out gauges) {
	var (
		inOutboxes int64
		outage     error
	)
	if len(s.node.Outboxes) > 0 {
		inOutboxes, outage = s.collectOutboxes(ctx, out)
		out.flag(outboxUp, outage == nil)
	}
	inStore, err := s.node.Store.CountSetAside(ctx)
	if err == nil && outage == nil {
		out.set(setAside, float64(inOutboxes+inStore))
	}
}

func (s *state) collectOutboxes(ctx context.Context, out gauges) (setAsideRows int64, _ error) {
	var longest time.Duration
	for _, outbox := range s.node.Outboxes {
		lag, refused, err := outbox.Lag(ctx)
		if err != nil {
			return 0, err
		}
		longest, setAsideRows = max(longest, lag), setAsideRows+refused
	}
	out.set(outboxLag, longest.Seconds())
	return setAsideRows, nil
}
