package api

import (
	"context"
	"net/http"
	"time"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

type replayInput struct {
	Since instant             `json:"since,omitzero" format:"date-time" doc:"From the start of history unless set."`
	Until instant             `json:"until,omitzero" format:"date-time" doc:"Up to now unless set."`
	Which webhook.ReplayScope `json:"which,omitzero" enum:"failed,all,missing" default:"failed"`
}

type replay struct {
	ID         string               `json:"id"`
	EndpointID string               `json:"endpointId"`
	Which      webhook.ReplayScope  `json:"which" enum:"failed,all,missing"`
	Since      *time.Time           `json:"since"`
	Until      *time.Time           `json:"until"`
	Status     webhook.ReplayStatus `json:"status" enum:"running,completed,canceled"`
	Total      int                  `json:"total" doc:"Counted at the start, and corrected at the end."`
	Done       int                  `json:"done" doc:"Deliveries queued so far."`
	CreatedAt  time.Time            `json:"createdAt"`
	UpdatedAt  time.Time            `json:"updatedAt"`
}

func showReplay(r webhook.Replay, err error) (replay, error) {
	return replay{
		ID: r.ID, EndpointID: r.EndpointID, Which: r.Which, Since: timeOrNil(r.Since), Until: timeOrNil(r.Until),
		Status: r.Status, Total: r.Total, Done: r.Done, CreatedAt: r.CreatedAt, UpdatedAt: r.UpdatedAt,
	}, err
}

func (s *server) addReplayRoutes() {
	const (
		tag  = "Replays"
		path = tenantRoot + "/replays/{id}"
	)
	add(s, operation{id: "startReplay", method: http.MethodPost, path: endpointPath + "/replay", tag: tag, summary: "Send a period's events again", status: http.StatusAccepted, bodyOptional: true},
		asManager, func(ctx context.Context, m service.Manager, r *request, in *replayInput) (replay, error) {
			return showReplay(m.StartReplay(ctx, r.PathValue("id"), in.Which, service.Period{Since: time.Time(in.Since), Until: time.Time(in.Until)}))
		})
	add(s, operation{id: "getReplay", method: http.MethodGet, path: path, tag: tag, summary: "Get a replay's progress"},
		asReader, func(ctx context.Context, reader service.Reader, r *request, _ *none) (replay, error) {
			return showReplay(reader.Replay(ctx, r.PathValue("id")))
		})
	add(s, operation{id: "cancelReplay", method: http.MethodDelete, path: path, tag: tag, summary: "Stop a replay from queuing more"},
		asManager, func(ctx context.Context, m service.Manager, r *request, _ *none) (none, error) {
			return none{}, m.CancelReplay(ctx, r.PathValue("id"))
		})
}
