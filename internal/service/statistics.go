package service

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Window is how far back statistics reach.
type Window string

// The windows. Each ends with the step that is under way.
const (
	LastHour  Window = "1h"
	LastDay   Window = "24h"
	LastWeek  Window = "7d"
	LastMonth Window = "30d"
)

// Windows lists the windows, shortest first.
func Windows() []Window { return []Window{LastHour, LastDay, LastWeek, LastMonth} }

var windowSteps = map[Window]struct {
	length time.Duration
	count  int
}{LastHour: {time.Minute, 60}, LastDay: {time.Hour, 24}, LastWeek: {6 * time.Hour, 28}, LastMonth: {24 * time.Hour, 30}}

// How far a backlog is counted: for one endpoint, and for each of a list.
const (
	countedAlone  = 10_000
	countedInList = 1_000
)

// Statistics is an endpoint's attempts over a window, and what waits for it now. Test sends are not counted.
type Statistics struct {
	Window  Window
	Since   time.Time     // when the first step starts
	Step    time.Duration // a day on which the clocks change is longer or shorter
	starts  []time.Time
	Steps   []webhook.Tally // oldest first
	Total   webhook.Tally
	Backlog webhook.Backlog
}

// StartOf returns when a step starts.
func (s Statistics) StartOf(step int) time.Time { return s.starts[step] }

// Statistics returns those of one of the tenant's endpoints. An empty window means LastDay.
func (r Reader) Statistics(ctx context.Context, endpointID string, window Window) (Statistics, error) {
	return r.StatisticsIn(ctx, endpointID, window, time.UTC)
}

// StatisticsIn is Statistics with the days of a time zone. Attempts are counted by the hours of UTC, so where midnight
// falls inside one, a day starts with the next.
func (r Reader) StatisticsIn(ctx context.Context, endpointID string, window Window, zone *time.Location) (Statistics, error) {
	window, err := oneOf("window", window, Windows()...)
	if err != nil {
		return Statistics{}, err
	}
	endpoint, err := r.Endpoint(ctx, endpointID)
	if err != nil {
		return Statistics{}, err
	}
	return r.service.statistics(store.ForTenant(ctx, r.tenantID), endpoint, cmp.Or(window, LastDay), zone, countedAlone)
}

// Summaries returns the last day's statistics of each of a page of the tenant's endpoints, in their order.
func (r Reader) Summaries(ctx context.Context, endpoints []*webhook.Endpoint) ([]Statistics, error) {
	for _, endpoint := range endpoints {
		if endpoint.TenantID != r.tenantID {
			return nil, webhook.NotFound("endpoint", endpoint.ID)
		}
	}
	return Support{service: r.service}.Summaries(store.ForTenant(ctx, r.tenantID), endpoints)
}

// Summaries returns the last day's statistics of each of a page of endpoints, in their order.
func (o Support) Summaries(ctx context.Context, endpoints []*webhook.Endpoint) (all []Statistics, err error) {
	all = make([]Statistics, len(endpoints))
	for i, endpoint := range endpoints {
		all[i], err = o.service.statistics(ctx, endpoint, LastDay, time.UTC, countedInList)
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// stepStarts returns when each of the window's steps starts. It goes back through the stored spans, and starts a step
// wherever the zone's clock passes into another, which is right also where midnight is skipped or comes twice.
func (w Window) stepStarts(now time.Time, zone *time.Location) []time.Time {
	steps := windowSteps[w]
	span := min(steps.length, time.Hour)
	stepOf := func(moment time.Time) time.Time {
		_, offset := moment.In(zone).Zone()
		return moment.Add(time.Duration(offset) * time.Second).Truncate(steps.length)
	}
	var starts []time.Time
	for at := now.UTC().Truncate(span); len(starts) < steps.count; at = at.Add(-span) {
		if span == steps.length || !stepOf(at).Equal(stepOf(at.Add(-span))) {
			starts = append(starts, at)
		}
	}
	slices.Reverse(starts)
	return starts
}

func (s *Service) statistics(ctx context.Context, endpoint *webhook.Endpoint, window Window, zone *time.Location, counted int64,
) (Statistics, error) {
	now := time.Now()
	starts := window.stepStarts(now, zone)
	found := Statistics{Window: window, Since: starts[0], Step: windowSteps[window].length, starts: starts}
	span := min(found.Step, time.Hour)
	tallies, err := s.store.Tallies(ctx, endpoint.Key, found.Since, span, int(now.Sub(found.Since)/span)+1)
	if err != nil {
		return Statistics{}, err
	}
	found.Steps = make([]webhook.Tally, len(starts))
	step := 0
	for i, tally := range tallies {
		if step+1 < len(starts) && !found.Since.Add(time.Duration(i)*span).Before(starts[step+1]) {
			step++
		}
		found.Steps[step].Add(tally)
		found.Total.Add(tally)
	}
	found.Backlog, err = s.store.Backlog(ctx, endpoint.Key, counted)
	return found, err
}

// Backlog returns every pending delivery of the deployment, those of paused endpoints included.
func (o Support) Backlog(ctx context.Context) (webhook.Backlog, error) {
	return o.service.store.WholeBacklog(ctx)
}

// FailingEndpoints lists the endpoints of all tenants whose last attempt failed, the latest to begin failing first.
func (o Support) FailingEndpoints(ctx context.Context, page PageRequest) (Page[*webhook.Endpoint], error) {
	found, err := o.service.store.FailingEndpoints(ctx, sized(page))
	return withinReach(o, found, tenantOfEndpoint), err
}
