package api

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

func showAttempt(a webhook.Attempt) wire.Attempt {
	return wire.Attempt{
		StartedAt: a.StartedAt.UTC(), URL: a.URL, Manual: a.Manual, StatusCode: wire.OrNil(a.ShownStatus()),
		DurationMs: a.Duration.Milliseconds(), BatchSize: a.BatchSize,
		Failure: wire.OrNil(a.Failure), Error: wire.OrNil(a.Error), Response: strings.ToValidUTF8(string(a.Response), "\uFFFD"),
	}
}

func showDelivery(d *webhook.Delivery) wire.Delivery {
	shown := wire.Delivery{
		ID: d.ID(), TenantID: d.TenantID, EventID: d.EventID, Erased: d.Erased, EventType: d.EventType, EndpointID: d.EndpointID,
		Status: d.Status, Explanation: wire.ShowExplanation(d.Wait, d.Remedies),
		StatusReason: wire.OrNil(d.Reason), AttemptCount: d.AttemptCount, NextAttemptAt: wire.TimeOrNil(d.NextAttemptAt), CreatedAt: d.AcceptedAt,
	}
	if d.LastAttempt != nil {
		shown.LastAttempt.Value = new(showAttempt(*d.LastAttempt))
	}
	return shown
}

func (q query) deliveryFilter() service.HistoryFilter {
	filter := q.eventFilter()
	filter.Status = webhook.DeliveryStatus(q.values["status"])
	filter.EndpointID = q.values["endpointId"]
	filter.EventID = q.values["eventId"]
	return filter
}

func (s *server) addDeliveryRoutes() {
	const (
		tag  = "Deliveries"
		path = tenantRoot + "/deliveries"
	)
	choices := map[string][]string{"status": slices.Concat(deliveryStatuses, []string{"scheduled"})}
	filters := slices.Concat([]parameter{
		{"status", "pending, succeeded, failed or canceled; or scheduled, for the pending ones that wait for their deliverAt."},
		{"endpointId", "Only deliveries to this endpoint."}, {"eventId", "Only deliveries of this event."},
	}, eventFilters, paging)

	add(s, operation{
		id: "listAllDeliveries", method: http.MethodGet, path: root + "/deliveries", tag: tag,
		summary: "List deliveries across tenants", query: slices.Concat(tenantFilter, filters), choices: choices,
	}, asSupport, func(ctx context.Context, o service.Support, r *request, _ *none) (wire.List[wire.Delivery], error) {
		page, err := o.Deliveries(ctx, r.deliveryFilter(), r.page)
		return listOf(page, showDelivery), err
	})
	add(s, operation{
		id: "listDeliveries", method: http.MethodGet, path: path, tag: tag, summary: "List deliveries", query: filters, choices: choices,
	},
		asReader, func(ctx context.Context, reader service.Reader, r *request, _ *none) (wire.List[wire.Delivery], error) {
			page, err := reader.Deliveries(ctx, r.deliveryFilter(), r.page)
			return listOf(page, showDelivery), err
		})
	add(s, operation{id: "getDelivery", method: http.MethodGet, path: path + "/{id}", tag: tag, summary: "Get a delivery with its attempts"},
		asReader, func(ctx context.Context, reader service.Reader, r *request, _ *none) (wire.DeliveryDetail, error) {
			found, err := reader.Delivery(ctx, r.PathValue("id"))
			if err != nil {
				return wire.DeliveryDetail{}, err
			}
			return wire.DeliveryDetail{Delivery: showDelivery(found), Attempts: mapped(found.Attempts, showAttempt)}, nil
		})
	add(s, operation{
		id: "retryDelivery", method: http.MethodPost, path: path + "/{id}/retry", tag: tag, summary: "Make one extra attempt",
		status: http.StatusAccepted,
	}, asManager, func(ctx context.Context, m service.Manager, r *request, _ *none) (wire.Delivery, error) {
		found, err := m.Retry(ctx, r.PathValue("id"))
		if err != nil {
			return wire.Delivery{}, err
		}
		return showDelivery(found), nil
	})
}
