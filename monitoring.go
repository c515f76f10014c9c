package ulak

import (
	"log/slog"
	"net/http"
	"time"

	"github.com/ulak-webhooks/ulak/internal/metrics"
	"github.com/ulak-webhooks/ulak/internal/service"
)

// MonitoringConfig says how a node reports on itself; docs/monitoring.md describes what it reports.
type MonitoringConfig struct {
	// DeadLetterWindow is how long an endpoint's dead letters are gathered for one operational event.
	DeadLetterWindow time.Duration
	// AuditLogger is told who changed which endpoint, secret or key. Nil means Config.Logger.
	AuditLogger *slog.Logger

	// OTLPURL is an OpenTelemetry collector's HTTP address. Without it nothing is traced.
	OTLPURL string
	// OTLPHeaders are sent to the collector, each written as "Authorization=Bearer abc".
	OTLPHeaders []string
	// TraceOneIn traces one in so many of the publishes that come without a traceparent.
	TraceOneIn int
}

// MetricsHandler serves Prometheus metrics at any path, to anyone. Handler has them at /metrics, for the operator.
func (u *Ulak) MetricsHandler() http.Handler { return u.metrics }

func (u *Ulak) newMetricsHandler(useCases *service.Service) http.Handler {
	node := metrics.Node{Store: u.store, BlockedEvents: useCases.BlockedEvents}
	for _, box := range u.sources.outboxes {
		node.Outboxes = append(node.Outboxes, box)
	}
	for _, feed := range u.sources.feeds {
		node.Brokers = append(node.Brokers, feed)
	}
	return u.counts.Handler(node)
}
