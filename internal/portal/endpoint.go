package portal

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const recentDeliveries = 10

// outcome is what an action adds to the endpoint's page, once.
type outcome struct {
	status        int
	NewSecret     string
	NewAlsoSecret string
	Test          *attemptView
}

type endpointPage struct {
	*webhook.Endpoint
	outcome
	Path                 string
	PollPath             string
	Statistics           service.Statistics
	Recent               []deliveryRow
	LastFailure          *attemptView
	Hold                 []phrase
	Replays              []webhook.Replay
	DeadLetters          int // that it offers to send
	HeaderNames          []string
	Signing, AlsoSigning signingView
	Examples             []string      // the types that it listens to, and of which the catalog has an example
	Overlap              time.Duration // of the next rotation
	HoldEnd              time.Time     // when a paused endpoint will be disabled
	MayTransform         bool
	BatchSummary         string
	Destination          *destinationView
}

func showEndpoint(v *visit, id string, done outcome) error {
	endpoint, err := v.reader.Endpoint(v.ctx, id)
	if err != nil {
		return err
	}
	v.speakOf(endpoint.Kind)
	page := endpointPage{
		Endpoint: endpoint, outcome: done, Path: v.frame.Base + endpointPath(id), HeaderNames: headerNames(endpoint),
		Overlap: v.server.Service.RotationOverlap(endpoint), HoldEnd: endpoint.StatusSince.Add(v.server.PauseHold),
		MayTransform: v.mayTransform(endpoint), BatchSummary: v.batchSummary(endpoint.Batch), Destination: v.destinationView(endpoint),
	}
	page.Signing, page.AlsoSigning = v.signingViews(endpoint)
	v.followEndpoint(endpoint)
	page.PollPath = v.server.Prefix + "/api/v1/tenants/" + url.PathEscape(endpoint.TenantID) + endpointPath(id) + "/poll"
	page.Statistics, err = v.reader.StatisticsIn(v.ctx, id, service.Window(v.query.Get("window")), v.viewersZone())
	if err != nil {
		return err
	}
	if err := page.addReplays(v); err != nil {
		return err
	}
	recent, err := v.reader.Deliveries(v.ctx, service.HistoryFilter{EndpointID: id}, service.PageRequest{Limit: recentDeliveries})
	if err != nil {
		return err
	}
	for _, delivery := range recent.Items {
		page.Recent = append(page.Recent, v.deliveryRow(delivery, ""))
	}
	if !v.isRefresh() {
		page.Examples, err = v.exampleTypes(endpoint)
		if err != nil {
			return err
		}
	}
	if endpoint.Health.ConsecutiveFailures > 0 {
		page.LastFailure = v.lastFailure(endpoint.Health.Cause, page.Recent)
	}
	page.Hold = v.endpointHold(endpoint.Health, time.Now())
	if v.r.Method == http.MethodPost {
		v.frame.Address = page.Path
	}
	return renderStatus(v.exchange, cmp.Or(done.status, http.StatusOK), "endpoints", "endpoint", page)
}

// followEndpoint ties the page's notices to the endpoint's state, and drops one in the address that has stopped being true.
func (v *visit) followEndpoint(e *webhook.Endpoint) {
	v.frame.State = string(e.Status) + " " + e.UpdatedAt.Format(time.RFC3339Nano)
	notice := v.query.Get("done")
	stoppedAgain := strings.HasPrefix(notice, "resumed") && e.Status != webhook.EndpointActive
	rotatedAgain := notice == "overlapEnded" && e.Credentials.InOverlap(time.Now())
	if stoppedAgain || rotatedAgain {
		v.query.Del("done")
	}
}

func (v *visit) exampleTypes(endpoint *webhook.Endpoint) (names []string, err error) {
	catalog, err := v.eventTypes()
	for _, entry := range catalog {
		if entry.Example != nil && endpoint.Events.Matches(entry.Name) {
			names = append(names, entry.Name)
		}
	}
	return names, err
}

func headerNames(endpoint *webhook.Endpoint) []string {
	return slices.Sorted(maps.Keys(endpoint.Credentials.Headers))
}

// lastFailure looks among the newest deliveries for failures from before causes were stored, and for a destination's own words.
func (l *locale) lastFailure(cause webhook.Cause, rows []deliveryRow) (last *attemptView) {
	for _, row := range rows {
		if row.Last != nil && !row.Last.Succeeded() && (last == nil || row.Last.StartedAt.After(last.StartedAt)) {
			last = row.Last
		}
	}
	if cause.Failure == "" || last != nil && last.ToDestination && last.Failure == cause.Failure {
		return last
	}
	return l.wordAttempt(&webhook.Attempt{Failure: cause.Failure, StatusCode: cause.StatusCode})
}
