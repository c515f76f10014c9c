package store_test

import (
	"cmp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/store/history"
	"github.com/ulak-webhooks/ulak/internal/store/query"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const crowd = 1500

// entriesReadBy counts what work reads of a table. It stops the node, whose connections report their counts as they end.
func (n *node) entriesReadBy(conn *pgx.Conn, table string, work func()) int {
	n.t.Helper()
	before := n.entriesRead(conn, table)
	work()
	n.stopAndHangUp(conn)
	return n.entriesRead(conn, table) - before
}

// buryQuietTenant gives the tenant quiet more than few endpoints, and a few deliveries and events of one family. Then it
// adds a crowd of its other events, and of another tenant's deliveries in each status.
func buryQuietTenant(n *node) {
	h := n.join()
	statuses := []webhook.DeliveryStatus{webhook.DeliveryFailed, webhook.DeliveryCanceled}
	for i := range history.FewEndpoints {
		n.addEndpoint("quiet", "idle"+strconv.Itoa(i), subscribed("never"))
	}
	used := n.addEndpoint("quiet", "used", subscribed("order.*"))
	for _, name := range []string{"order.created", "order.paid", "order.sent"} {
		n.publish(event("quiet", "", typed(name)))
	}
	for i, job := range h.ready(used)[:2] {
		h.finish(used, statuses[i], job)
	}
	n.publishMany(crowd, event("quiet", "", typed("user.seen")))

	busy := n.addEndpoint("busy", "a")
	n.publishMany(crowd, event("busy", ""))
	for i, status := range statuses {
		n.exec(`INSERT INTO ulak.outcomes (pos, endpoint, status, reason, ended_at)
			SELECT pos, CAST($2 AS BIGINT), CAST($3 AS TEXT), '', pos FROM ulak.queue WHERE endpoint = $1`, busy.Key, int64(i+1), string(status))
	}
}

func listQuietTenant(n *node) {
	first := store.PageRequest{Limit: 5}
	for _, status := range []webhook.DeliveryStatus{webhook.DeliveryPending, webhook.DeliveryFailed, webhook.DeliveryCanceled} {
		page := must(n.Deliveries(n.ctx, store.HistoryFilter{TenantID: "quiet", Status: status}, first))(n.t)
		equal(n.t, string(status), len(page.Items), 1)
	}
	family := store.HistoryFilter{TenantID: "quiet", Types: []string{"order.*"}}
	equal(n.t, "events of the family", len(must(n.Events(n.ctx, family, first))(n.t).Items), 3)
	equal(n.t, "deliveries of the family", len(must(n.Deliveries(n.ctx, family, first))(n.t).Items), 3)
}

func TestQuietTenantsListsReadNoCrowd(t *testing.T) {
	onKinds(t, func(t *testing.T, s *site) {
		s.empty()
		n, conn := s.start(), s.connect()
		buryQuietTenant(n)
		n.stopAndHangUp(conn)
		must(conn.Exec(n.ctx, "ANALYZE ulak.events, ulak.queue, ulak.outcomes, ulak.endpoints"))(t)

		n = s.start()
		before := map[string]int{}
		for _, table := range []string{"events", "queue", "outcomes"} {
			before[table] = n.entriesRead(conn, table)
		}
		listQuietTenant(n)
		n.stopAndHangUp(conn)
		for table, earlier := range before {
			if read := n.entriesRead(conn, table) - earlier; read > crowd/10 {
				t.Errorf("the lists read %d entries of %s", read, table)
			}
		}
	}, "postgres")
}

// With sorts discouraged, PostgreSQL would rather walk all events in order than sort the few that a query has chosen.
func TestChosenEventsAreReadByPosition(t *testing.T) {
	onKinds(t, func(t *testing.T, s *site) {
		s.empty()
		n, conn := s.start(), s.connect()
		e, h := n.addEndpoint("quiet", "a"), n.join()
		n.publishMany(crowd, event("busy", ""))
		needle := event("quiet", "", tagged("order:7"))
		needle.Event.Data = []byte(`{"name":"Ada"}`)
		n.publishMany(4, needle)
		n.publishMany(crowd, event("busy", ""))
		jobs := h.ready(e)
		h.finish(e, webhook.DeliveryFailed, jobs[:2]...)
		n.stopAndHangUp(conn)
		must(conn.Exec(n.ctx, "ANALYZE ulak.events, ulak.event_tags, ulak.queue, ulak.outcomes"))(t)

		readsFew := func(what string, want int, find func() int) {
			t.Helper()
			n = s.start()
			read := n.entriesReadBy(conn, "events", func() { equal(t, "events of "+what, find(), want) })
			if read > crowd/10 {
				t.Errorf("%s read %d entries of events", what, read)
			}
		}
		page := store.PageRequest{Limit: 5}
		quiet := store.HistoryFilter{TenantID: "quiet"}
		for _, filter := range []store.HistoryFilter{quiet, {}} {
			readsFew("a search for a tag in "+cmp.Or(filter.TenantID, "all"), 4, func() int {
				return len(must(n.Tagged(n.ctx, filter, history.NewTerm("order:7"), nil, page))(t).Items)
			})
		}
		readsFew("a list by tag across tenants", 4, func() int {
			return len(must(n.EventsAcross(n.ctx, store.HistoryFilter{Tag: "order:7"}, page))(t).Items)
		})
		readsFew("a scan", 4, func() int {
			return len(must(n.ScanSlice(n.ctx, history.Scan{Filter: quiet, Term: history.NewTerm("ada")}, page))(t).Hits)
		})
		readsFew("a search for an id", 1, func() int {
			return len(must(n.Named(n.ctx, store.HistoryFilter{}, history.NewTerm(jobs[0].Event.ID)))(t))
		})
		readsFew("a list of events", 4, func() int { return len(must(n.Events(n.ctx, quiet, page))(t).Items) })
		readsFew("a list of deliveries", 4, func() int { return len(must(n.Deliveries(n.ctx, quiet, page))(t).Items) })
		readsFew("a list of attempts", 2, func() int {
			return len(must(n.Attempts(n.ctx, store.HistoryFilter{TenantID: "quiet", Endpoint: e.Key}, page))(t).Items)
		})
		replay := func(which webhook.ReplayScope) func() int {
			return func() int {
				started := n.startReplay(e, which, store.Period{})
				must(n.ReplayStep()(n.ctx))(t)
				return must(n.Replay(n.ctx, "quiet", started.ID))(t).Done
			}
		}
		readsFew("a replay of dead letters", 2, replay(webhook.ReplayFailed))
		readsFew("a replay of the rest", 2, replay(webhook.ReplayAll))
		readsFew("a replay of missing events", 0, replay(webhook.ReplayMissing))
	}, "postgres")
}

func TestEventsThatFallDueTogetherAreNotReadAtEachStep(t *testing.T) {
	onKinds(t, func(t *testing.T, s *site) {
		const events = 4 * crowd
		s.empty()
		n, conn := s.start(), s.connect()
		n.addEndpoint("acme", "a")
		n.publishMany(events, event("acme", "", dueIn(time.Hour)))
		n.fallDue()
		n.stopAndHangUp(conn)
		must(conn.Exec(n.ctx, "ANALYZE"))(t)

		n = s.start()
		read := n.entriesReadBy(conn, "scheduled_events", func() {
			n.complete(n.QueueDueEvents)
			equal(t, "queued", n.count("queue"), events)
		})
		if read > 15*events {
			t.Errorf("queueing %d events read %d entries", events, read)
		}
	}, "postgres")
}

func TestRequestedRetriesReadOnlyTheirEvents(t *testing.T) {
	onKinds(t, func(t *testing.T, s *site) {
		s.empty()
		n, conn := s.start(), s.connect()
		e := n.addEndpoint("acme", "a")
		n.publish(event("acme", "e"))
		for range 5 {
			check(t, n.retry(e, "e"))
		}
		n.publishMany(crowd, event("acme", ""))
		n.stopAndHangUp(conn)

		n = s.start()
		read := n.entriesReadBy(conn, "events", func() {
			state := must(n.ReadLane(n.ctx, store.Lane{TenantID: "acme", Endpoint: e.Key}))(t)
			equal(t, "retries", len(state.Manual), 5)
		})
		if read > crowd/10 {
			t.Errorf("five retries read %d entries of events", read)
		}
	}, "postgres")
}

// SQLite counts no reads, but its plans do not depend on the data.
func TestQuietTenantsListsSeekByEndpointAndType(t *testing.T) {
	onKinds(t, func(t *testing.T, s *site) {
		n := s.start()
		buryQuietTenant(n)
		var searches []store.Statement
		n.db.watch(func(sql string, args []any) { searches = append(searches, store.Statement{SQL: sql, Args: args}) })
		listQuietTenant(n)
		n.db.beforeSQL.Store(nil)

		var steps []string
		for _, search := range searches {
			rows := must(n.db.Search(n.ctx, "EXPLAIN QUERY PLAN "+search.SQL, search.Args...))(t)
			steps = append(steps, must(query.Collect(rows, func(row store.Row) (step string, err error) {
				err = row.Scan(new(int), new(int), new(int), &step)
				return step, err
			}))(t)...)
		}
		plan := strings.Join(steps, "\n")
		for _, wanted := range []string{
			"outcomes_unsuccessful_by_endpoint (endpoint=? AND status=?", "events_by_tenant_type (tenant=? AND type=?",
		} {
			equal(t, "a step with "+wanted, strings.Contains(plan, wanted), true)
		}
		for _, unwanted := range []string{"queue_by_pos (pos>", "outcomes_unsuccessful (", "events_by_tenant (", "events_by_type ("} {
			equal(t, "a step with "+unwanted, strings.Contains(plan, unwanted), false)
		}
	}, "sqlite")
}
