package api

import (
	"context"
	"net/http"
	"time"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

type tally struct {
	Since             time.Time `json:"since"`
	Successes         int64     `json:"successes" doc:"Attempts that were answered with 2xx."`
	Failures          int64     `json:"failures" doc:"All other attempts."`
	MeanResponseMs    *float64  `json:"meanResponseMs" doc:"Of the attempts that got a response; null if none did."`
	SlowestResponseMs *float64  `json:"slowestResponseMs"`
}

type backlog struct {
	Size     int64      `json:"size" doc:"Pending deliveries."`
	More     bool       `json:"more" doc:"Counting stopped at size."`
	OldestAt *time.Time `json:"oldestAt" doc:"When the one that has waited longest was queued."`
}

type endpointSummary struct {
	EndpointID string  `json:"endpointId"`
	Total      tally   `json:"total"`
	Backlog    backlog `json:"backlog"`
}

type statistics struct {
	endpointSummary
	Window service.Window `json:"window" enum:"1h,24h,7d,30d"`
	Step   string         `json:"step" doc:"The length of each step."`
	Steps  []tally        `json:"steps" nullable:"false" doc:"Oldest first; the last is under way."`
}

func showTally(since time.Time, t webhook.Tally) tally {
	shown := tally{Since: since, Successes: t.Successes, Failures: t.Failures}
	if t.Responses > 0 {
		shown.MeanResponseMs = new(float64(t.MeanResponse().Microseconds()) / 1000)
		shown.SlowestResponseMs = new(float64(t.SlowestResponse.Microseconds()) / 1000)
	}
	return shown
}

func showBacklog(b webhook.Backlog) backlog {
	return backlog{Size: b.Size, More: b.More, OldestAt: timeOrNil(b.Oldest)}
}

func showSummary(endpointID string, s service.Statistics) endpointSummary {
	return endpointSummary{EndpointID: endpointID, Total: showTally(s.Since, s.Total), Backlog: showBacklog(s.Backlog)}
}

func (s *server) addStatisticsRoutes() {
	const tag = "Statistics"
	window := []parameter{{"window", "How far back to go: 1h, 24h (unless set), 7d or 30d."}}
	add(s, operation{id: "getEndpointStatistics", method: http.MethodGet, path: endpointPath + "/statistics", tag: tag, summary: "Get an endpoint's attempts over time, and its backlog", query: window},
		asReader, func(ctx context.Context, reader service.Reader, r *request, _ *none) (statistics, error) {
			found, err := reader.Statistics(ctx, r.PathValue("id"), service.Window(r.values["window"]))
			shown := statistics{endpointSummary: showSummary(r.PathValue("id"), found), Window: found.Window, Step: webhook.Duration(found.Step).String()}
			for i, step := range found.Steps {
				shown.Steps = append(shown.Steps, showTally(found.StartOf(i), step))
			}
			return shown, err
		})
	add(s, operation{id: "listEndpointSummaries", method: http.MethodGet, path: tenantRoot + "/statistics", tag: tag, summary: "List each endpoint's last 24 hours and backlog", query: paging},
		asReader, func(ctx context.Context, reader service.Reader, r *request, _ *none) (shown list[endpointSummary], err error) {
			page, err := reader.Endpoints(ctx, "", r.page)
			if err != nil {
				return shown, err
			}
			summaries, err := reader.Summaries(ctx, page.Items)
			for i, summary := range summaries {
				shown.Data = append(shown.Data, showSummary(page.Items[i].ID, summary))
			}
			shown.NextCursor = orNil(page.Next)
			return shown, err
		})
	add(s, operation{id: "getBacklog", method: http.MethodGet, path: root + "/backlog", tag: tag, summary: "Get the backlog of the whole deployment"},
		asOperator, func(ctx context.Context, o service.Operator, _ *request, _ *none) (backlog, error) {
			found, err := o.Backlog(ctx)
			return showBacklog(found), err
		})
	add(s, operation{id: "listFailingEndpoints", method: http.MethodGet, path: root + "/failing-endpoints", tag: tag, summary: "List every tenant's endpoints whose last attempt failed", query: paging},
		asOperator, func(ctx context.Context, o service.Operator, r *request, _ *none) (list[endpoint], error) {
			page, err := o.FailingEndpoints(ctx, r.page)
			return listOf(page, s.showEndpoint), err
		})
}
