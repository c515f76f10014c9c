package store_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/store/history"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// model is what the store should hold, newest first.
type model struct {
	events     []*webhook.Event
	deliveries []modelDelivery
}

type modelDelivery struct {
	event    *webhook.Event
	endpoint *webhook.Endpoint
	status   webhook.DeliveryStatus
	attempts []*webhook.Attempt // newest first
}

// attempted notes a result's attempt, and gives it a time that those to other endpoints may share.
func (d *modelDelivery) attempted(result *store.Result, random *rand.Rand) {
	wait := time.Duration(3*len(d.attempts)+random.IntN(3)) * time.Microsecond
	result.Attempt.StartedAt = d.event.AcceptedAt.Add(wait)
	d.attempts = slices.Insert(d.attempts, 0, result.Attempt)
}

func (d *modelDelivery) hasStatus(f store.HistoryFilter) bool {
	if f.Retrying != nil && *f.Retrying != (len(d.attempts) > 0) {
		return false
	}
	return unsetOr(f.Status, d.status) || f.OrCanceled && f.Status == webhook.DeliveryFailed && d.status == webhook.DeliveryCanceled
}

func (d *modelDelivery) isTo(f store.HistoryFilter) bool {
	return unsetOr(f.EndpointID, d.endpoint.ID) && (f.Endpoint == 0 || f.Endpoint == d.endpoint.Key)
}

// manyTypes starts a family in which each event has a type of its own.
const manyTypes = "many."

func onChannels(e *webhook.Endpoint) { e.Channels = []string{"eu", "us"} }

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// mostly returns common nineteen times in twenty.
func mostly[T any](random *rand.Rand, common T, rare ...T) T {
	if random.IntN(20) > 0 {
		return common
	}
	return pick(random, rare...)
}

// fill gives a tenant endpoints and events whose ids other tenants use too, and ends most of the deliveries.
func (m *model) fill(h *holder, random *rand.Rand, tenantID string, endpointCount, eventCount int) {
	n := h.n
	var endpoints []*webhook.Endpoint
	for i := range endpointCount {
		endpoints = append(endpoints, n.addEndpoint(tenantID, "p"+strconv.Itoa(i), onChannels))
	}
	var batch []store.Publication
	for i := range eventCount {
		targets := []string{pick(random, endpoints...).ID, mostly(random, "nobody", endpoints[0].ID)}
		if eventCount < 100 {
			targets = append(targets, pick(random, endpoints...).ID, pick(random, endpoints...).ID)
		}
		batch = append(batch, event(tenantID, "e"+strconv.Itoa(i), onlyTo(targets...),
			typed(mostly(random, "common", "rare", "rare.too", "auth.blocked", manyTypes, manyTypes)),
			tagged(mostly(random, []string{"common"}, nil, []string{"rare", "common"})...)))
		e := &batch[i].Event
		if e.Type == manyTypes {
			e.Type += strconv.Itoa(i)
		}
		e.Channels = pick(random, []string{"eu"}, []string{"us", "eu"}, []string{"us", `not "eu`})
	}
	for part := range slices.Chunk(batch, 250) {
		n.publish(part...)
	}
	positions := column[webhook.Position](n,
		"SELECT pos FROM ulak.events WHERE tenant = (SELECT key FROM ulak.tenants WHERE id = $1) ORDER BY sequence", tenantID)
	accepted := column[int64](n, `SELECT COALESCE(NULLIF(accepted_at, 0), pos) FROM ulak.events
		WHERE tenant = (SELECT key FROM ulak.tenants WHERE id = $1) ORDER BY sequence`, tenantID)
	var results []*store.Result
	for i := range batch {
		event := &batch[i].Event
		event.Position, event.AcceptedAt = positions[i], time.UnixMicro(accepted[i])
		m.events = append(m.events, event)
		for _, e := range endpoints {
			if event.Type == "auth.blocked" || !slices.Contains(event.EndpointIDs, e.ID) {
				continue
			}
			status := pick(random, webhook.DeliveryPending, webhook.DeliverySucceeded, webhook.DeliveryFailed, webhook.DeliveryCanceled)
			d := modelDelivery{event: event, endpoint: e, status: status}
			job := store.Job{Event: event}
			if random.IntN(4) == 0 {
				results = append(results, retryIn(e, job, time.Hour))
				d.attempted(results[len(results)-1], random)
			}
			if status != webhook.DeliveryPending {
				results = append(results, resultOf(e, job, status))
				d.attempted(results[len(results)-1], random)
			}
			m.deliveries = append(m.deliveries, d)
		}
	}
	h.record(results...)
}

func (m *model) sort() {
	slices.SortFunc(m.events, func(a, b *webhook.Event) int { return cmp.Compare(b.Position, a.Position) })
	slices.SortFunc(m.deliveries, func(a, b modelDelivery) int {
		return cmp.Or(cmp.Compare(b.event.Position, a.event.Position), cmp.Compare(b.endpoint.Key, a.endpoint.Key))
	})
}

func unsetOr[T ~string](filter, value T) bool { return filter == "" || filter == value }

func passes(e *webhook.Event, f store.HistoryFilter) bool {
	at := e.AcceptedAt
	return unsetOr(f.TenantID, e.TenantID) && unsetOr(f.EventID, e.ID) && (f.Channel == "" || slices.Contains(e.Channels, f.Channel)) &&
		(f.Types == nil || f.Types.Matches(e.Type)) && (f.Tag == "" || slices.Contains(e.Tags, f.Tag)) &&
		!at.Before(f.Period.Since) && (f.Period.Until.IsZero() || at.Before(f.Period.Until))
}

// filter sets the fields that the bits of mask name. It takes them from one delivery, so that something matches.
func (m *model) filter(random *rand.Rand, tenantID string, mask int) (f store.HistoryFilter) {
	d := pick(random, m.deliveries...)
	for wantsRare := random.IntN(3) == 0; !unsetOr(tenantID, d.event.TenantID) ||
		wantsRare && d.event.Type != "rare" && len(d.event.Tags) < 2; {
		d = pick(random, m.deliveries...)
		wantsRare = wantsRare && random.IntN(5000) > 0
	}
	at := d.event.AcceptedAt.In(time.FixedZone("", 3*3600))
	margin := func() time.Duration { return pick(random, 0, 20*time.Microsecond, time.Hour, time.Hour) }
	f.TenantID = tenantID
	f.Channel = pick(random, "", "", "eu", "us")
	f.StatusClass = pick(random, nil, nil, new(2), new(5))
	for bit, set := range []func(){
		func() {
			own := d.event.Type
			f.Types = pick(random, [][]string{{own}, {own[:3] + "*"}, {own, "rare*"}, {"none.*", own, own}, {own, manyTypes + "*"}}...)
		},
		func() { f.Tag = append(slices.Clone(d.event.Tags), "absent")[0] },
		func() {
			f.Period = pick(random, store.Period{Since: at.Add(-margin())}, store.Period{Until: at.Add(margin())},
				store.Period{Since: at.Add(-margin()), Until: at.Add(margin())})
		},
		func() {
			f.Status = d.status
			f.OrCanceled = random.IntN(2) == 0
			if d.status == webhook.DeliveryPending {
				f.Retrying = pick(random, nil, new(len(d.attempts) > 0))
			}
		},
		func() {
			if random.IntN(2) == 0 {
				f.EndpointID = d.endpoint.ID
			} else {
				f.Endpoint = d.endpoint.Key
			}
		},
		func() { f.EventID = d.event.ID },
	} {
		if mask>>bit&1 == 1 {
			set()
		}
	}
	return f
}

// checkPages compares a list's first pages, from one of its ends, with want, which is newest first. Each page must be
// full unless it is the last, and lead back to the one before it.
func checkPages[T any](t *testing.T, what string, limit int, want []string, name func(T) string,
	list func(store.PageRequest) (store.Page[T], error),
) {
	t.Helper()
	ascending := len(want)%2 == 1 // about half of the lists, which is quicker than each of them twice
	rest := slices.Clone(want)
	if ascending {
		slices.Reverse(rest)
	}
	request := store.PageRequest{Limit: limit, Ascending: ascending}
	var previous []string
	for i := range 3 {
		page := must(list(request))(t)
		size := min(limit, len(rest))
		got := mapped(page.Items, name)
		if !slices.Equal(got, rest[:size]) || (page.Next != "") != (len(rest) > size) {
			t.Fatalf("%s, ascending %v, page %d:\n got %v, next %q\nwant %v of %d", what, ascending, i, got, page.Next, rest[:size], len(rest))
		}
		if i == 1 {
			back := must(list(store.PageRequest{Limit: limit, Cursor: page.First, Ascending: !ascending}))(t)
			slices.Reverse(back.Items)
			equal(t, what+", going back", mapped(back.Items, name), previous)
			equal(t, what+", before the first page", back.Next, "")
		}
		if page.Next == "" {
			break
		}
		previous = got
		rest = rest[size:]
		request.Cursor = page.Next
	}
}

func (m *model) check(t *testing.T, n *node, f store.HistoryFilter, limit int) {
	t.Helper()
	var want []string
	for _, d := range m.deliveries {
		if passes(d.event, f) && d.hasStatus(f) && d.isTo(f) {
			want = append(want, strings.Join([]string{d.event.TenantID, d.event.ID, d.endpoint.ID, string(d.status)}, "/"))
		}
	}
	checkPages(t, fmt.Sprintf("deliveries %+v", f), limit, want,
		func(d *webhook.Delivery) string {
			return strings.Join([]string{d.TenantID, d.EventID, d.EndpointID, string(d.Status)}, "/")
		},
		func(r store.PageRequest) (store.Page[*webhook.Delivery], error) { return n.Deliveries(n.ctx, f, r) })

	if f.TenantID != "" && (f.EventID != "" || f.Endpoint != 0) {
		m.checkAttempts(t, n, f, limit)
	}
	if f.TenantID == "" || f.Status != "" || f.EndpointID != "" || f.Endpoint != 0 {
		return
	}
	want = nil
	for _, e := range m.events {
		if passes(e, f) {
			want = append(want, e.ID)
		}
	}
	checkPages(t, fmt.Sprintf("events %+v", f), limit, want, func(e *webhook.Event) string { return e.ID },
		func(r store.PageRequest) (store.Page[*webhook.Event], error) { return n.Events(n.ctx, f, r) })
}

func (m *model) checkAttempts(t *testing.T, n *node, f store.HistoryFilter, limit int) {
	t.Helper()
	atAnyTime := f
	atAnyTime.Period = store.Period{}
	var want []history.Attempt
	for _, d := range m.deliveries {
		if !passes(d.event, atAnyTime) || !d.isTo(f) {
			continue
		}
		for _, a := range d.attempts {
			status := webhook.DeliveryFailed
			if a.Failure == "" {
				status = webhook.DeliverySucceeded
			}
			inPeriod := !a.StartedAt.Before(f.Period.Since) && (f.Period.Until.IsZero() || a.StartedAt.Before(f.Period.Until))
			if inPeriod && unsetOr(f.Status, status) && (f.StatusClass == nil || *f.StatusClass == a.StatusCode/100) {
				want = append(want, history.Attempt{Attempt: *a, EventID: d.event.ID, EndpointID: d.endpoint.ID})
			}
		}
	}
	if f.EventID != "" {
		slices.SortStableFunc(want, func(a, b history.Attempt) int { return b.StartedAt.Compare(a.StartedAt) })
	}
	name := func(a history.Attempt) string {
		return fmt.Sprint(a.EventID, "/", a.EndpointID, "/", a.StartedAt.UnixMicro())
	}
	checkPages(t, fmt.Sprintf("attempts %+v", f), limit, mapped(want, name), name,
		func(r store.PageRequest) (store.Page[history.Attempt], error) { return n.Attempts(n.ctx, f, r) })
}

const filterCombinations = 1 << 6

func TestEveryFilterAgreesWithAModel(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		random, m, h := rand.New(rand.NewPCG(1, 2)), &model{}, n.join()
		m.fill(h, random, "long", 3, history.FewEvents+250)
		m.fill(h, random, "wide", history.FewEndpoints+2, 60)
		for i := range 4 {
			m.fill(h, random, "small"+strconv.Itoa(i), 2, 6)
		}
		(&model{}).fill(h, random, "deleted", 2, 6)
		check(t, n.DeleteTenant(n.ctx, "deleted"))
		m.sort()
		for _, tenantID := range []string{"", "long", "wide"} {
			for mask := range filterCombinations {
				m.check(t, n, m.filter(random, tenantID, mask), pick(random, 1, 2, 7))
			}
		}
		for _, id := range []string{"e0", "e1", "e2"} {
			m.check(t, n, store.HistoryFilter{EventID: id}, 1)
		}
	})
}

func TestFiltersGoByTheClockAfterItHasBeenAhead(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		random, m := rand.New(rand.NewPCG(5, 6)), &model{}
		n.publish(event("elsewhere", "tomorrow"))
		n.age(-24 * time.Hour)
		n = n.restart()
		h, began := n.join(), time.Now()
		for _, tenantID := range []string{"a", "b"} {
			m.fill(h, random, tenantID, 2, 40)
		}
		for _, e := range m.events {
			equal(t, "accepted now", e.AcceptedAt.Sub(began).Abs() < time.Hour, true)
		}
		m.sort()
		for _, tenantID := range []string{"", "a"} {
			for mask := range filterCombinations {
				m.check(t, n, m.filter(random, tenantID, mask), pick(random, 1, 2, 7))
			}
		}
	})
}

// Nodes draw positions apart, so on PostgreSQL two tenants' events can have the same one.
func TestTenantsThatShareAPositionStayApart(t *testing.T) {
	onKinds(t, func(t *testing.T, s *site) {
		n, random, m := s.start(), rand.New(rand.NewPCG(3, 4)), &model{}
		h := n.join()
		tenants := []string{"a", "b", "c"}
		for _, tenantID := range tenants {
			m.fill(h, random, tenantID, 2, 40)
		}
		h.Leave(n.ctx)
		for _, table := range []string{"queue", "outcomes", "attempts", "event_tags", "events"} {
			n.exec("UPDATE ulak." + table + " d SET pos = (SELECT 1001 + substr(id, 2)::int FROM ulak.events WHERE pos = d.pos)")
		}
		for i, e := range m.events {
			e.Position = webhook.Position(1001 + i%40)
			e.AcceptedAt = time.UnixMicro(int64(e.Position))
		}
		m.sort()
		for _, tenantID := range []string{"", "a"} {
			for mask := range filterCombinations {
				m.check(t, n, m.filter(random, tenantID, mask), pick(random, 1, 2, 7))
			}
		}

		check(t, n.DeleteTenant(n.ctx, "a"))
		n.complete(n.PurgeStep())
		m.deliveries = slices.DeleteFunc(m.deliveries, func(d modelDelivery) bool { return d.event.TenantID == "a" })
		m.check(t, n, store.HistoryFilter{}, 250)
		m.check(t, n, store.HistoryFilter{TenantID: "b", Tag: "common"}, 250)
		equal(t, "deliveries stored", n.count("queue")+n.count("outcomes"), len(m.deliveries))
	}, "postgres")
}

func TestPagingWhileRowsAreAdded(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		a := n.addEndpoint("acme", "a")
		n.addEndpoint("acme", "b")
		p := event("acme", "", tagged("t"))
		n.publishMany(6, p)
		h := n.join()
		for _, filter := range []store.HistoryFilter{
			{}, {EndpointID: "a"}, {EndpointID: "b", Status: webhook.DeliveryPending},
			{TenantID: "acme"}, {TenantID: "acme", Tag: "t", Types: []string{p.Event.Type}},
		} {
			refs := func(limit int, between func()) []webhook.DeliveryRef {
				return mapped(allPages(t, limit, func(r store.PageRequest) (store.Page[*webhook.Delivery], error) {
					defer between()
					return n.Deliveries(n.ctx, filter, r)
				}), func(d *webhook.Delivery) webhook.DeliveryRef { return d.Ref })
			}
			want := refs(250, func() {})
			equal(t, fmt.Sprintf("%+v", filter), refs(7, func() {
				n.publish(p)
				h.finish(a, webhook.DeliverySucceeded, h.ready(a)[0])
			}), want)
		}

		want := n.history("acme")
		slices.Reverse(want)
		equal(t, "events", allPages(t, 4, func(r store.PageRequest) (store.Page[*webhook.Event], error) {
			defer n.publish(p)
			return n.Events(n.ctx, store.HistoryFilter{TenantID: "acme", Tag: "t"}, r)
		}), want)
	})
}

func TestListGoesOnWhenDeliveriesEndDuringASearch(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		e, h := n.addEndpoint("acme", "a"), n.join()
		n.publishMany(8, event("acme", ""))
		jobs := h.ready(e)
		n.db.watch(func(sql string, _ []any) {
			if strings.Contains(sql, "d.pos IN (") {
				n.db.beforeSQL.Store(nil)
				h.finish(e, webhook.DeliverySucceeded, jobs[6:]...)
			}
		})
		filter := store.HistoryFilter{TenantID: "acme", Types: []string{"order.created"}, Status: webhook.DeliveryPending}
		listed := allPages(t, 3, func(r store.PageRequest) (store.Page[*webhook.Delivery], error) {
			return n.Deliveries(n.ctx, filter, r)
		})
		slices.Reverse(listed)
		equal(t, "pending", mapped(listed, func(d *webhook.Delivery) string { return d.EventID }), idsOf(jobs[:6]))
	})
}
