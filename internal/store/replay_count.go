package store

import (
	"cmp"
	"context"
	"math"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/internal/store/query"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// replayCountStep is how many events one step of a count by event looks at, unless it must read their payloads
// for a filter.
const replayCountStep = 10_000

// withoutPayload holds for an event e that is erased or blocked. It repeats the condition of the index events_without_payload.
const withoutPayload = `e.data IS NULL AND e.compressed IS NULL`

// endpointCount is what a replay finds at one endpoint.
type endpointCount struct {
	total, erased int
	counted       webhook.Position // the count goes only up to here; zero if it is complete
}

// CountReplay says what a replay would do, and changes nothing.
func (s *Store) CountReplay(ctx context.Context, selection webhook.ReplaySelection) (sum webhook.ReplayCount, err error) {
	ctx = ForTenant(ctx, selection.TenantID)
	replay, err := s.planReplay(ctx, selection)
	for err == nil && replay.listedTo != 0 {
		var endpoints []selectedEndpoint
		endpoints, replay.listedTo, err = s.selectedEndpoints(ctx, replay)
		if err == nil {
			err = s.addToCount(ctx, &sum, replay, endpoints)
		}
	}
	return sum, err
}

func (s *Store) addToCount(ctx context.Context, sum *webhook.ReplayCount, replay *storedReplay, endpoints []selectedEndpoint) error {
	counts, err := s.countEndpoints(ctx, replay, endpoints, math.MaxInt)
	if err != nil {
		return err
	}
	var resumed, resting []selectedEndpoint
	for _, e := range endpoints {
		count := counts[e.Key]
		sum.ErasedCount += count.erased
		switch {
		case e.Status == webhook.EndpointDisabled:
			sum.DisabledCount += count.total
			continue
		case e.Status == webhook.EndpointActive && e.Health.HeldUntil.After(time.Now()):
			sum.RestingCount += count.total
			if replay.Resumes(e.Endpoint, count.total) {
				resting = append(resting, e)
			}
		case replay.Resumes(e.Endpoint, count.total):
			resumed = append(resumed, e)
		case e.Status == webhook.EndpointPaused:
			sum.HeldCount += count.total
		}
		sum.Total += count.total
		sum.EndpointCount += min(count.total, 1)
	}
	waiting, waitingErr := s.countPendingAt(ctx, resumed)
	held, heldErr := s.countPendingAt(ctx, resting)
	sum.ResumedEndpointCount += len(resumed)
	sum.WaitingCount += waiting
	sum.RestingCount += held
	return cmp.Or(waitingErr, heldErr)
}

func (s *Store) countPendingAt(ctx context.Context, endpoints []selectedEndpoint) (int, error) {
	if len(endpoints) == 0 {
		return 0, nil
	}
	return query.Value[int](ctx, searching{s.db}, `SELECT count(*) FROM ulak.queue WHERE endpoint IN `+keysOf(endpoints))
}

func keysOf(endpoints []selectedEndpoint) string {
	return "(" + strings.Join(each(endpoints, func(e selectedEndpoint) string { return query.Number(e.Key) }), ", ") + ")"
}

// countEndpoints counts deliveries whole, from indexes. What indexes cannot tell, such as which are missing, it
// counts event by event, and stops after about budget events.
func (s *Store) countEndpoints(ctx context.Context, replay *storedReplay, endpoints []selectedEndpoint,
	budget int,
) (map[webhook.Key]endpointCount, error) {
	counts := map[webhook.Key]endpointCount{}
	if replay.Which == webhook.ReplayMissing || replay.Channel != "" || replay.OnlyStatus != "" || replay.StatusClass != nil {
		for _, e := range endpoints {
			job := replay.partFor(e)
			count := endpointCount{counted: job.after}
			for count.counted != 0 && budget > 0 {
				cost, err := s.countByEvent(ctx, job, e.Endpoint, &count)
				if err != nil {
					return nil, err
				}
				budget -= cost
			}
			counts[e.Key] = count
		}
		return counts, nil
	}
	byProfile := map[string][]selectedEndpoint{} // since each blocks its own types
	for _, e := range endpoints {
		byProfile[e.Profile] = append(byProfile[e.Profile], e)
	}
	for profile, alike := range byProfile {
		if err := s.countDeliveries(ctx, replay, alike, s.BlockedFor(profile), counts); err != nil {
			return nil, err
		}
	}
	return counts, nil
}

// deliverySource is a table d, and the condition for its rows that a replay takes.
type deliverySource struct{ table, taken string }

// where is what follows FROM, for the deliveries to endpoint p that meet a condition.
func (source deliverySource) where(condition string) string {
	return source.table + ` d WHERE ` + query.And(source.taken, `d.endpoint = p.key`, condition)
}

// deliveryCount writes the SQL that counts a replay's deliveries d to an endpoint p. Reading a million events takes
// seconds, so it reads them only where it must.
type deliveryCount struct {
	replay     *storedReplay
	sources    []deliverySource
	types      typeChoice
	checksTime bool // positions do not tell which events are in the period
}

func (s *Store) newDeliveryCount(ctx context.Context, replay *storedReplay, blocked webhook.Blocklist) (c deliveryCount, err error) {
	c = deliveryCount{replay: replay, sources: []deliverySource{{`ulak.outcomes`, `d.status <> 'succeeded' AND d.status = 'failed'`}}}
	if replay.Which == webhook.ReplayAll {
		c.sources = []deliverySource{{`ulak.outcomes`, `d.status <> 'canceled'`}, {`ulak.queue`, `TRUE`}}
	}
	c.types, err = s.chooseTypes(ctx, replay.Types, blocked)
	if err == nil && replay.period() != (Period{}) {
		c.checksTime, err = query.Value[bool](ctx, s.db, `SELECT TRUE FROM ulak.events WHERE accepted_at <> 0 ORDER BY accepted_at LIMIT 1`)
	}
	return c, err
}

func (c deliveryCount) count(condition string) string {
	return strings.Join(each(c.sources, func(source deliverySource) string {
		return `(SELECT count(*) FROM ` + source.where(condition) + `)`
	}), " + ")
}

func (c deliveryCount) inRange() string {
	return "d.pos BETWEEN " + query.Number(query.Micros(c.replay.Since)) + " AND " + query.Number(c.replay.last)
}

// conditions returns what a covered delivery d meets, and what its event e does.
func (c deliveryCount) conditions(q *query.Builder) (ofDelivery string, ofEvent []string) {
	ofDelivery = c.inRange()
	if c.replay.Tag != "" {
		ofDelivery += " AND d.pos IN (SELECT pos FROM ulak.event_tags WHERE tenant = p.tenant AND tag = " + q.Text(c.replay.Tag) + ")"
	}
	ofEvent = c.types.conditions(q)
	if c.checksTime {
		ofEvent = append(ofEvent, c.replay.period().Between(query.AcceptedAt))
	}
	return ofDelivery, ofEvent
}

func (s *Store) countDeliveries(ctx context.Context, replay *storedReplay, endpoints []selectedEndpoint, blocked webhook.Blocklist,
	counts map[webhook.Key]endpointCount,
) error {
	c, err := s.newDeliveryCount(ctx, replay, blocked)
	if err != nil {
		return err
	}
	side, err := s.cheaperSide(ctx, c, endpoints)
	if err != nil {
		return err
	}
	var q query.Builder
	ofDelivery, ofEvent := c.conditions(&q)
	total := c.count(ofDelivery)
	if side != nil {
		total = c.countFromSide(&q, side)
	} else if len(ofEvent) > 0 {
		total = c.count(ofDelivery + ` AND (SELECT ` + query.And(ofEvent...) +
			` FROM ulak.events e WHERE e.pos = d.pos AND e.tenant + 0 = p.tenant)`)
	}
	const erased = `SELECT 1 FROM ulak.events e WHERE e.tenant = p.tenant AND ` + withoutPayload
	// Unlike EXISTS, this is one look-up for each delivery whatever the planner knows.
	isErased := `(` + erased + ` AND e.pos + 0 = d.pos + 0 AND ` + query.And(ofEvent...) + `) IS NOT NULL`
	_, err = query.All(ctx, searching{s.db}, func(row Row) (key webhook.Key, err error) {
		var found endpointCount
		err = row.Scan(&key, &found.total, &found.erased)
		found.total = max(found.total-found.erased, 0)
		counts[key] = found
		return key, err
	}, `SELECT p.key, `+total+`, CASE WHEN (`+erased+` AND e.pos + 0 > 0 ORDER BY e.pos + 0 LIMIT 1) IS NULL THEN 0
			ELSE `+c.count(query.And(ofDelivery, isErased))+` END
		FROM ulak.endpoints p WHERE p.key IN `+keysOf(endpoints), q.Args...)
	return err
}

// countByEvent takes a count one step further, and returns what share of replayCountStep that has cost.
func (s *Store) countByEvent(ctx context.Context, job *replayJob, endpoint *webhook.Endpoint, count *endpointCount) (int, error) {
	const queryCost = 20
	step := replayCountStep
	if job.isFilteredBy(endpoint) {
		step = replayStep
	}
	rest := *job
	rest.after = count.counted
	// A dry run also tells what a disabled endpoint has missed.
	enabled := *endpoint
	enabled.Status = webhook.EndpointActive
	rows, err := s.candidates(ctx, searching{s.db}, &rest, &enabled, step)
	if err != nil {
		return 0, err
	}
	verdicts, err := s.judgeCandidates(ctx, job, endpoint, rows)
	if err != nil {
		return 0, err
	}
	for _, row := range rows {
		switch {
		case row.wanted && !verdicts.drops[row.event.Position]:
			count.total++
		case row.erased:
			count.erased++
		}
	}
	count.counted = 0
	if len(rows) == step {
		count.counted = rows[step-1].event.Position
	}
	return queryCost + len(rows)*(replayCountStep/step), nil
}

// continueCount takes the next step of a part's count. The part queues nothing until that is complete, since queuing
// changes what there is to count.
func (s *Store) continueCount(ctx context.Context, job *replayJob, endpoint *webhook.Endpoint) error {
	count := endpointCount{counted: job.counted}
	if _, err := s.countByEvent(ForTenant(ctx, job.lane.TenantID), job, endpoint, &count); err != nil {
		return err
	}
	return s.write(ctx, replayLocks(), func(ctx context.Context, t *txn) error {
		changed, err := t.Exec(ctx, `UPDATE ulak.replay_parts SET total = total + $4, counted_pos = $5
			WHERE replay = $1 AND endpoint = $2 AND counted_pos = $3`, job.key, endpoint.Key, job.counted, count.total, count.counted)
		if changed > 0 { // or else another node has taken this step
			t.execOnCommit(`UPDATE ulak.replays SET total = total + $2, endpoint_count = endpoint_count + $3 WHERE key = $1`,
				job.key, count.total, min(job.Total+count.total, 1)-min(job.Total, 1))
		}
		return err
	})
}
