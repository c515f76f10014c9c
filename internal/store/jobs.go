package store

import (
	"context"
	"time"

	"github.com/ulak-webhooks/ulak/internal/store/eventrow"
	"github.com/ulak-webhooks/ulak/internal/store/query"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// InlineBytes is the largest payload that a job read from the queue carries. A larger one is read when it is sent.
const InlineBytes = 16 << 10

// Job is one attempt that a lane is to make.
type Job struct {
	Event     *webhook.Event // shared; its Data may have been left out
	Size      int            // of the data
	Tries     int            // scheduled attempts so far
	StartedAt time.Time      // when the schedule began
	DueAt     time.Time      // zero if it is fresh or manual
	PlannedAt time.Time      // set if a resume has brought it forward from then
	Ordered   bool
	Follows   bool        // it awaits its turn in its ordering key, and goes in a batch behind the head
	ManualKey webhook.Key // set if a person asked for this attempt
}

// IsEarly reports whether an attempt at that time comes ahead of the schedule, and so spends none of it.
func (j Job) IsEarly(at time.Time) bool { return j.PlannedAt.After(at) }

// jobColumns follow an event's columns, for scanJob.
const jobColumns = `, ` + eventrow.PayloadSize + `, q.tries, q.started_at, q.due_at, q.planned_at, q.ordering_key IS NOT NULL, 0`

// fromQueue is the pending deliveries of endpoint $1, whose tenant is $2. The event is always there; an outer join is what
// makes both databases start from the queue.
const fromQueue = ` FROM ulak.queue q LEFT JOIN ulak.events e ON e.pos = q.pos AND e.tenant + 0 = $2 WHERE q.endpoint = $1`

const selectJobs = `SELECT ` + eventrow.WithoutPayload + jobColumns + fromQueue

// selectJobsWithPayloadIf is selectJobs with the payloads that meet a condition.
func selectJobsWithPayloadIf(condition string) string {
	return `SELECT ` + eventrow.WithPayloadIf(condition) + jobColumns + fromQueue
}

// selectManualJobs is the retries that people have asked of endpoint $1, whose tenant is $2. The join is outer as in
// fromQueue, and COALESCE leaves out a retry whose event has expired without making it inner again.
const selectManualJobs = `SELECT ` + eventrow.WithoutPayload + `, ` + eventrow.PayloadSize + `, 0, 0, 0, 0, FALSE, r.key
	FROM ulak.manual_retries r LEFT JOIN ulak.events e ON e.pos = r.pos AND e.tenant + 0 = $2
	WHERE r.endpoint = $1 AND COALESCE(e.pos, 0) > 0 ORDER BY r.requested_at`

var (
	selectFreshJobs = selectJobsWithPayloadIf(query.IsFresh+` AND `+eventrow.PayloadSize+` <= $5`) +
		` AND q.pos > $3 ORDER BY q.pos LIMIT $4`
	selectScheduledJobs = selectJobsWithPayloadIf(`q.due_at <= $6 AND `+eventrow.PayloadSize+` <= $7`) +
		` AND (q.due_at, q.pos) > ($3, $4) AND ` + query.IsScheduled + ` ORDER BY q.due_at, q.pos LIMIT $5`
)

func (lane Lane) scanJob(row Row) (job Job, err error) {
	job.Event, err = eventrow.Scan(row, lane.TenantID, &job.Size, &job.Tries, query.Time(&job.StartedAt), query.Time(&job.DueAt),
		query.Time(&job.PlannedAt), &job.Ordered, (*int64)(&job.ManualKey))
	if job.StartedAt.Before(job.Event.AcceptedAt) {
		job.StartedAt = job.Event.AcceptedAt
	}
	return job, err
}

// Window asks for part of a lane's backlog.
type Window struct {
	Lane     Lane
	Tenant   webhook.Key
	Limit    int
	WithData bool // include payloads of up to InlineBytes
}

func (w Window) inline() int {
	if w.WithData {
		return InlineBytes
	}
	return 0
}

// FreshPage holds every fresh delivery from where the read began through a position.
type FreshPage struct {
	Jobs    []Job
	Through webhook.Position
	More    bool
}

// ReadFresh returns the fresh deliveries that follow a position.
func (s *Store) ReadFresh(ctx context.Context, w Window, after webhook.Position) (FreshPage, error) {
	rows, err := query.All(ctx, s.forLanes, w.Lane.scanJob, selectFreshJobs, w.Lane.Endpoint, w.Tenant, after, w.Limit, w.inline())
	page := FreshPage{Jobs: rows[:0], Through: after, More: len(rows) == w.Limit}
	for _, job := range rows {
		page.Through = job.Event.Position
		if job.DueAt.IsZero() {
			page.Jobs = append(page.Jobs, job)
		}
	}
	if err == nil && page.More && len(page.Jobs) == 0 {
		page.Through, err = s.skipToFresh(ctx, w.Lane.Endpoint, page.Through)
	}
	return page, err
}

// skipToFresh crosses, in one step, the run of scheduled deliveries that follows a position.
func (s *Store) skipToFresh(ctx context.Context, endpoint webhook.Key, after webhook.Position) (webhook.Position, error) {
	return query.Value[webhook.Position](ctx, s.forLanes, `SELECT COALESCE(
		(SELECT pos - 1 FROM ulak.queue WHERE endpoint = $1 AND pos > $2 AND `+query.IsFresh+` ORDER BY pos LIMIT 1),
		(SELECT max(pos) FROM ulak.queue WHERE endpoint = $1 AND pos > $2), $2)`, endpoint, after)
}

// DueMark is a place among a lane's scheduled deliveries.
type DueMark struct {
	At       time.Time
	Position webhook.Position
}

// ReadDue returns the scheduled deliveries that follow a mark and are due, and when to read again: the zero time if
// no others are scheduled.
func (s *Store) ReadDue(ctx context.Context, w Window, after DueMark) ([]Job, time.Time, error) {
	present := now()
	jobs, err := query.All(ctx, s.forLanes, w.Lane.scanJob, selectScheduledJobs,
		w.Lane.Endpoint, w.Tenant, query.Micros(after.At), after.Position, w.Limit, query.Micros(present), w.inline())
	for i, job := range jobs {
		if job.DueAt.After(present) {
			return jobs[:i], job.DueAt, nil
		}
	}
	if len(jobs) == w.Limit {
		return jobs, present, nil
	}
	return jobs, time.Time{}, err
}
