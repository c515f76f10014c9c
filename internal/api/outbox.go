package api

import (
	"context"
	"net/http"
	"time"

	"github.com/ulak-webhooks/ulak/internal/service"
)

type setAsideRow struct {
	ID          string    `json:"id" doc:"The row's id, not the event's."`
	TenantID    string    `json:"tenantId"`
	EventID     string    `json:"eventId" doc:"What ulak.publish returned."`
	Type        string    `json:"type"`
	DataBytes   int       `json:"dataBytes" doc:"The data itself is in the table ulak.outbox_set_aside."`
	Code        string    `json:"code" doc:"Stable; the code that a publish over HTTP would be refused with."`
	Reason      string    `json:"reason" doc:"The cause and the remedy, for people."`
	PublishedAt time.Time `json:"publishedAt"`
	SetAsideAt  time.Time `json:"setAsideAt"`
}

func showSetAsideRow(r service.SetAsideRow) setAsideRow {
	return setAsideRow{
		ID: r.ID.String(), TenantID: r.TenantID, EventID: r.EventID, Type: r.Type, DataBytes: r.DataBytes,
		Code: r.Code, Reason: r.Reason, PublishedAt: r.PublishedAt, SetAsideAt: r.SetAsideAt,
	}
}

func (s *server) addOutboxRoutes() {
	const (
		tag  = "Outbox"
		path = root + "/outbox/set-aside"
	)
	add(s, operation{id: "listSetAsideRows", method: http.MethodGet, path: path, tag: tag, summary: "List outbox rows that could not become events", query: paging},
		asOperator, func(ctx context.Context, o service.Operator, r *request, _ *none) (list[setAsideRow], error) {
			page, err := o.SetAsideRows(ctx, r.page)
			return listOf(page, showSetAsideRow), err
		})
	add(s, operation{id: "retrySetAsideRow", method: http.MethodPost, path: path + "/{id}/retry", tag: tag, summary: "Put a row back in its outbox", status: http.StatusAccepted},
		asOperator, func(ctx context.Context, o service.Operator, r *request, _ *none) (setAsideRow, error) {
			row, err := o.RetrySetAsideRow(ctx, r.PathValue("id"))
			return showSetAsideRow(row), err
		})
	add(s, operation{id: "deleteSetAsideRow", method: http.MethodDelete, path: path + "/{id}", tag: tag, summary: "Delete a row that was set aside"},
		asOperator, func(ctx context.Context, o service.Operator, r *request, _ *none) (none, error) {
			return none{}, o.DiscardSetAsideRow(ctx, r.PathValue("id"))
		})
}
