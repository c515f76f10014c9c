package api

import (
	"context"
	"net/http"
	"time"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

func showTally(since time.Time, t webhook.Tally) wire.Tally {
	shown := wire.Tally{Since: since, Successes: t.Successes, Failures: t.Failures}
	if t.Responses > 0 {
		shown.MeanResponseMs = new(float64(t.MeanResponse().Microseconds()) / 1000)
		shown.SlowestResponseMs = new(float64(t.SlowestResponse.Microseconds()) / 1000)
	}
	return shown
}

func showBacklog(b webhook.Backlog) wire.Backlog {
	return wire.Backlog{Size: b.Size, More: b.More, OldestAt: wire.TimeOrNil(b.Oldest)}
}

func showSummary(endpointID string, s service.Statistics) wire.EndpointSummary {
	return wire.EndpointSummary{EndpointID: endpointID, Total: showTally(s.Since, s.Total), Backlog: showBacklog(s.Backlog)}
}

func (s *server) addStatisticsRoutes() {
	const tag = "Statistics"
	window := []parameter{{"window", "How far back to go: 1h, 24h (unless set), 7d or 30d."}}
	add(s, operation{
		id: "getEndpointStatistics", method: http.MethodGet, path: endpointPath + "/statistics", tag: tag,
		summary: "Get an endpoint's attempts over time, and its backlog", query: window, choices: map[string][]string{"window": windows},
	}, asReader, func(ctx context.Context, reader service.Reader, r *request, _ *none) (wire.Statistics, error) {
		found, err := reader.Statistics(ctx, r.PathValue("id"), service.Window(r.values["window"]))
		shown := wire.Statistics{
			EndpointSummary: showSummary(r.PathValue("id"), found), Window: string(found.Window), Step: webhook.Duration(found.Step).String(),
		}
		for i, step := range found.Steps {
			shown.Steps = append(shown.Steps, showTally(found.StartOf(i), step))
		}
		return shown, err
	})
	add(s, operation{
		id: "listEndpointSummaries", method: http.MethodGet, path: tenantRoot + "/statistics", tag: tag,
		summary: "List each endpoint's last 24 hours and backlog", query: paging,
	}, asReader, func(ctx context.Context, reader service.Reader, r *request, _ *none) (shown wire.List[wire.EndpointSummary], err error) {
		page, err := reader.Endpoints(ctx, "", r.page)
		if err != nil {
			return shown, err
		}
		summaries, err := reader.Summaries(ctx, page.Items)
		for i, summary := range summaries {
			shown.Data = append(shown.Data, showSummary(page.Items[i].ID, summary))
		}
		shown.NextCursor = wire.OrNil(page.Next)
		return shown, err
	})
	add(s, operation{
		id: "getBacklog", method: http.MethodGet, path: root + "/backlog", tag: tag,
		summary: "Get the backlog of the whole deployment",
	}, asSupport, func(ctx context.Context, o service.Support, _ *request, _ *none) (wire.Backlog, error) {
		found, err := o.Backlog(ctx)
		return showBacklog(found), err
	})
	add(s, operation{
		id: "listFailingEndpoints", method: http.MethodGet, path: root + "/failing-endpoints", tag: tag,
		summary: "List every tenant's endpoints whose last attempt failed", query: paging,
	}, asSupport, func(ctx context.Context, o service.Support, r *request, _ *none) (wire.List[wire.Endpoint], error) {
		page, err := o.FailingEndpoints(ctx, r.page)
		return listOf(page, s.showEndpoint), err
	})
}
