package ulak

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/ulak-webhooks/ulak/internal/destination/kinds"
	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/trace"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// deliveryLog writes and traces what the dispatcher reports. It never writes a URL, since one can hold a token.
type deliveryLog struct {
	log    *slog.Logger
	tracer *trace.Tracer
	kinds  kinds.Registry

	mu            sync.Mutex
	storeFailedAt time.Time
	kindMissedAt  map[webhook.EndpointKind]time.Time
}

func (d *deliveryLog) Attempted(endpoint *webhook.Endpoint, result *store.Result) {
	d.tracer.Attempted(endpoint, result.Job.Event, result.Attempt, result.Job.Tries)
	if endpoint.IsDestination() && d.kinds[endpoint.Kind] == nil {
		d.kindIsOff(endpoint.Kind)
	}
	level, message := slog.LevelDebug, "attempt"
	if result.Status == webhook.DeliveryFailed {
		level, message = slog.LevelInfo, "dead letter"
	}
	if !d.log.Enabled(context.Background(), level) {
		return
	}
	event := result.Job.Event
	fields := []slog.Attr{
		slog.String("tenant", endpoint.TenantID), slog.String("endpoint", endpoint.ID), slog.String("event", event.ID),
		slog.String("delivery", event.DeliveryID(endpoint.Key)),
	}
	if result.Reason != "" {
		fields = append(fields, slog.String("reason", string(result.Reason)))
	}
	if a := result.Attempt; a != nil {
		fields = append(fields, slog.Int("status", a.StatusCode), slog.String("failure", string(a.Failure)), slog.Duration("took",
			a.Duration))
	}
	d.log.LogAttrs(context.Background(), level, message, fields...)
}

// kindIsOff logs at most once a minute for each kind. Only the operator can mend this, and the attempts' errors go to tenants.
func (d *deliveryLog) kindIsOff(kind webhook.EndpointKind) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if time.Since(d.kindMissedAt[kind]) < time.Minute {
		return
	}
	if d.kindMissedAt == nil {
		d.kindMissedAt = map[webhook.EndpointKind]time.Time{}
	}
	d.kindMissedAt[kind] = time.Now()
	d.log.Error("attempts fail because their kind of destination is not turned on; give every node --destination", "kind", kind)
}

func (d *deliveryLog) Paused(endpoint *webhook.Endpoint, reason webhook.StatusReason) {
	d.log.Warn("endpoint paused", "tenant", endpoint.TenantID, "endpoint", endpoint.ID, "reason", reason)
}

func (d *deliveryLog) Expired(endpoint *webhook.Endpoint, deadLetters int) {
	d.log.Warn("deliveries held past their schedule became dead letters", "tenant", endpoint.TenantID, "endpoint", endpoint.ID,
		"count", deadLetters)
}

// StoreFailed logs at most every few seconds, as every lane reports the same outage.
func (d *deliveryLog) StoreFailed(err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if time.Since(d.storeFailedAt) > 10*time.Second {
		d.storeFailedAt = time.Now()
		d.log.Error("delivery is waiting for the store", "error", err)
	}
}
