package store

import (
	"context"
	"slices"
	"time"

	"github.com/ulak-webhooks/ulak/internal/store/eventrow"
	"github.com/ulak-webhooks/ulak/internal/store/query"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// replayStep is how many rows of history one step of a replay looks at.
const replayStep = 500

// deliveryState is a delivery as a replay finds it, and as a cancel leaves it. Without a status there is no delivery.
type deliveryState struct {
	Status    webhook.DeliveryStatus `json:"status,omitempty"`
	Reason    webhook.EndReason      `json:"reason,omitempty"`
	At        int64                  `json:"at,omitempty"` // when it ended, or is due
	Tries     int                    `json:"tries,omitempty"`
	StartedAt int64                  `json:"startedAt,omitempty"`
}

type replayCandidate struct {
	event        *webhook.Event
	state        deliveryState
	latestAnswer *int // the status code of its latest attempt; read only if the replay asks
	wanted       bool
	erased       bool // or else it would be wanted

	isQueuedByReplay bool
	replayedBy       webhook.Key // the latest replay to queue it, and when that one was asked for
	replayedAt       int64
}

func (job *replayJob) coversDelivery(c replayCandidate) bool {
	if job.StatusClass != nil && (c.latestAnswer == nil || *c.latestAnswer/100 != *job.StatusClass) {
		return false
	}
	return job.OnlyStatus == "" || job.OnlyStatus == c.state.Status && job.Retrying == (c.state.Tries > 0)
}

// isTaken reports whether the delivery is being sent, or has been, by this replay or one that overlaps it.
func (job *replayJob) isTaken(c replayCandidate) bool {
	began := query.Micros(job.CreatedAt)
	switch {
	case c.replayedBy == job.key:
		return true
	case c.state.Status == webhook.DeliveryPending:
		return c.isQueuedByReplay && c.state.Tries == 0
	case c.replayedBy == 0 || c.state.Status == "":
		return false
	case c.state.At > query.Micros(now().Add(time.Minute)):
		return false // the clock was ahead, so its times say nothing
	}
	overlaps := job.overlapSince != 0 && c.replayedAt >= job.overlapSince
	return c.state.At > began || overlaps && c.state.Status == webhook.DeliverySucceeded
}

var candidateSQL = func() map[webhook.ReplayScope]string {
	const (
		columns  = `SELECT ` + eventrow.WithoutPayload + `, ` + eventrow.HasPayload
		replayed = ` FROM ulak.replayed WHERE pos = d.pos AND endpoint = $2), 0)`
		// As Attempt.ShownStatus.
		latestAnswer = `CASE WHEN $6 THEN (SELECT CASE WHEN url = '' AND failure = '' THEN 200 ELSE status_code END
			FROM ulak.attempts WHERE pos = d.pos AND endpoint = $2 ORDER BY started_at DESC LIMIT 1) END`
		delivery = columns + `, d.status, d.reason, d.at, d.tries, d.started_at, d.replay <> 0,
			COALESCE((SELECT replay` + replayed + `, COALESCE((SELECT asked_at` + replayed + `, ` + latestAnswer
		ended   = `SELECT pos, status, reason, ended_at AS at, 0 AS tries, 0 AS started_at, 0 AS replay FROM ulak.outcomes`
		pending = `SELECT pos, 'pending' AS status, '' AS reason, due_at, tries, started_at, COALESCE(replay, 0) FROM ulak.queue`
		inRange = ` WHERE endpoint = $2 AND pos > $3 AND pos <= $4`
		first   = ` ORDER BY pos LIMIT $5`
		// Without "+ 0", PostgreSQL gets the order by walking all events.
		events = `) d CROSS JOIN ulak.events e WHERE e.pos = d.pos + 0 AND e.tenant + 0 = $1 ORDER BY d.pos LIMIT $5`
	)
	return map[webhook.ReplayScope]string{
		webhook.ReplayFailed: delivery + ` FROM (` + ended + inRange + ` AND status <> 'succeeded' AND status = 'failed'` + first + events,
		webhook.ReplayAll: delivery + ` FROM (SELECT * FROM (` + ended + inRange + ` AND status <> 'canceled'` + first + `) ended
			UNION ALL SELECT * FROM (` + pending + inRange + first + `) pending` + events,
		webhook.ReplayMissing: columns + `, COALESCE((SELECT 'pending' FROM ulak.queue WHERE endpoint = $2 AND pos = e.pos),
				(SELECT status FROM ulak.outcomes WHERE endpoint = $2 AND pos = e.pos), ''), '', 0, 0, 0, FALSE, 0, 0,
				CASE WHEN $6 THEN 0 END
			FROM ulak.events e WHERE e.tenant = $1 AND e.pos > $3 AND e.pos <= $4 ORDER BY e.pos LIMIT $5`,
	}
}()

// candidates returns the next rows of the job's range, in order, and which of them the replay is to send.
func (s *Store) candidates(ctx context.Context, db Reader, job *replayJob, endpoint *webhook.Endpoint,
	limit int,
) ([]replayCandidate, error) {
	return query.All(ctx, db, func(row Row) (c replayCandidate, err error) {
		var hasPayload bool
		c.event, err = eventrow.Scan(row, endpoint.TenantID, &hasPayload, &c.state.Status, &c.state.Reason, &c.state.At, &c.state.Tries,
			&c.state.StartedAt, &c.isQueuedByReplay, &c.replayedBy, &c.replayedAt, &c.latestAnswer)
		e := c.event
		selected := job.period().Contains(e.AcceptedAt) && job.Covers(e) && job.coversDelivery(c) &&
			s.Blocks(endpoint, e.Type) == "" && !job.isTaken(c) && !e.IsScheduled()
		if job.Which == webhook.ReplayMissing {
			selected = selected && c.state.Status == "" && endpoint.Skips(e) == ""
		}
		c.wanted = selected && hasPayload
		c.erased = selected && !hasPayload
		return c, err
	}, candidateSQL[job.Which], job.tenant, endpoint.Key, job.after, job.last, limit, job.StatusClass != nil)
}

// advancePart takes one step of a part.
func (s *Store) advancePart(ctx context.Context, job *replayJob) error {
	if job.counted != 0 {
		endpoint, err := s.CurrentEndpoint(ctx, job.lane)
		if err != nil {
			return err
		}
		if endpoint != nil && endpoint.Status != webhook.EndpointDisabled {
			return s.continueCount(ctx, job, endpoint)
		}
	}
	verdicts, err := s.judgeNextStep(ctx, job)
	if err != nil {
		return err
	}
	return s.write(ctx, replayLocks(job.lane.TenantID), func(ctx context.Context, t *txn) error {
		err := t.stepReplay(ctx, job, verdicts)
		t.waitForCaches = false // nobody waits for this change
		return err
	})
}

func (t *txn) stepReplay(ctx context.Context, seen *replayJob, verdicts replayVerdicts) error {
	job, _, err := query.One(ctx, t, seen.scanPart, selectParts+` AND a.endpoint = $2 AND a.after_pos = $4
		AND (SELECT status FROM ulak.replays WHERE key = $1) = 'running'`, seen.key, seen.lane.Endpoint, 0, seen.after)
	if job == nil {
		return err // canceled, or another node has taken this step
	}
	endpoint, err := t.endpointByKey(ctx, job.lane.Endpoint)
	switch {
	case err != nil:
		return err
	case endpoint == nil:
		t.removePart(job)
		return nil
	case endpoint.Status == webhook.EndpointDisabled:
		t.noteReplayEnd(job, webhook.ReplayCanceled)
		if job.EndpointID != "" {
			t.cancelReplay(job.key)
		}
		t.removePart(job)
		return nil
	}
	rows, err := t.store.candidates(ctx, t, job, endpoint, replayStep)
	if err != nil || !verdicts.apply(job, endpoint, rows) {
		return err
	}
	if !job.woken {
		if err := t.wakeEndpoint(ctx, job.storedReplay, endpoint, job.Total); err != nil {
			return err
		}
	}
	finished := len(rows) < replayStep
	if !finished {
		job.after = rows[replayStep-1].event.Position
	}
	rows = slices.DeleteFunc(rows, func(row replayCandidate) bool { return !row.wanted })
	t.requeue(job, endpoint, rows)
	job.Done += len(rows)
	t.execOnCommit(`UPDATE ulak.replays SET done = done + $2, total = CASE WHEN total < done + $2 THEN done + $2 ELSE total END,
		updated_at = $3 WHERE key = $1`, job.key, len(rows), t.changes.Now)
	if finished {
		if job.Done > 0 || job.EndpointID != "" {
			t.noteReplayEnd(job, webhook.ReplayCompleted)
		}
		t.removePart(job)
	} else {
		t.execOnCommit(`UPDATE ulak.replay_parts SET after_pos = $3, done = $4 WHERE replay = $1 AND endpoint = $2`,
			job.key, endpoint.Key, job.after, job.Done)
	}
	if len(rows) == 0 {
		return nil
	}
	return t.signalLane(ctx, job.lane)
}

// completeReplay ends replay $1 at time $2, if it has no work left.
const completeReplay = `UPDATE ulak.replays SET status = 'completed', total = done, updated_at = $2
	WHERE key = $1 AND status || '' = 'running' AND listed_to = 0
		AND (SELECT 1 FROM ulak.replay_parts WHERE replay = $1 LIMIT 1) IS NULL`

func (t *txn) removePart(job *replayJob) {
	t.execOnCommit(`DELETE FROM ulak.replay_parts WHERE replay = $1 AND endpoint = $2`, job.key, job.lane.Endpoint)
	t.execOnCommit(completeReplay, job.key, t.changes.Now)
}

// requeue starts deliveries' schedules anew. They are scheduled, not fresh, so new events do not wait behind them.
func (t *txn) requeue(job *replayJob, endpoint *webhook.Endpoint, rows []replayCandidate) {
	if len(rows) == 0 {
		return
	}
	type requeued struct {
		OrderingKey *string        `json:"orderingKey"`
		Earlier     *deliveryState `json:"earlier"` // nil keeps what an earlier replay noted
	}
	byPosition := map[int64]requeued{}
	dueAt := t.changes.Now
	for _, row := range rows {
		var one requeued
		if endpoint.Ordered {
			dueAt = query.DueInTurn
			one.OrderingKey = &row.event.OrderingKey
			put(&t.chains, chain{endpoint.Key, row.event.OrderingKey}, true)
		}
		if !row.isQueuedByReplay {
			one.Earlier = &row.state
		}
		byPosition[int64(row.event.Position)] = one
	}
	list := toJSON(byPosition)
	t.execOnCommit(`DELETE FROM ulak.outcomes WHERE `+t.store.deliveriesInList("outcomes"), list, endpoint.Key)
	// One that is pending keeps its place if it is fresh or waiting for its turn, and is otherwise due now.
	t.execOnCommit(`INSERT INTO ulak.queue (endpoint, pos, due_at, started_at, ordering_key, replay)
		SELECT $2, `+listedNumber+`, $3, $4, w.value ->> 'orderingKey', $7 FROM json_each($1) w WHERE TRUE
		ON CONFLICT (endpoint, pos) DO UPDATE SET tries = 0, planned_at = 0, started_at = $4, replay = $7,
			due_at = CASE WHEN queue.due_at IN ($5, $6) THEN queue.due_at ELSE $4 END`,
		list, endpoint.Key, dueAt, t.changes.Now, int64(query.DueFresh), int64(query.DueInTurn), job.key)
	t.execOnCommit(`INSERT INTO ulak.replayed (pos, endpoint, replay, asked_at, earlier)
		SELECT `+listedNumber+`, $2, $3, $4, COALESCE(w.value ->> 'earlier', '') FROM json_each($1) w WHERE TRUE
		ON CONFLICT (pos, endpoint) DO UPDATE SET replay = $3, asked_at = $4,
			earlier = COALESCE(NULLIF(excluded.earlier, ''), replayed.earlier)`,
		list, endpoint.Key, job.key, query.Micros(job.CreatedAt))
}
