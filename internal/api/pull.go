package api

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/internal/auth"
	"github.com/ulak-webhooks/ulak/internal/jsonhttp"
	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

var asPoller = access[service.Poller]{webhook.PermissionPoll, func(
	s *service.Service, p auth.Principal, r *http.Request,
) (service.Poller, error) {
	return s.Poller(p, tenantOf(p, r), r.PathValue("id"))
}}

func (s *server) addPullRoutes() {
	const tag = "Pull endpoints"
	add(s, operation{id: "pollEndpoint", method: http.MethodGet, path: endpointPath + "/poll", tag: tag,
		summary: "Take the deliveries that are due", query: []parameter{
			{"wait", "How long to wait if none is due, such as 30s: not at all unless set, and at most 1m."},
			{"limit", "Deliveries to take: 50 unless set, and at most 250."},
			{"visibility", "How long other polls do not get them: the endpoint's timeout unless set, and at most 1h."},
		}}, asPoller, s.poll)
	add(s, operation{
		id: "acknowledgeDeliveries", method: http.MethodPost, path: endpointPath + "/ack", tag: tag,
		summary: "Confirm that deliveries have been handled",
	}, asPoller, func(ctx context.Context, p service.Poller, _ *request, in *wire.AcknowledgementInput) (wire.Acknowledgement, error) {
		count, err := p.Acknowledge(ctx, in.DeliveryIDs)
		return wire.Acknowledgement{Acknowledged: count}, err
	})
}

func (s *server) poll(ctx context.Context, p service.Poller, r *request, _ *none) (out wire.PulledDeliveries, err error) {
	// The mux sends HEAD here too, whose caller would never see what it took.
	if r.Method == http.MethodHead {
		return out, nil
	}
	asked := service.PollRequest{Limit: r.page.Limit, StillAllowed: func(ctx context.Context) error {
		_, err := s.Auth.Authenticate(ctx, jsonhttp.BearerToken(r.Request))
		return err
	}}
	asked.Wait, err = r.duration("wait")
	if err != nil {
		return out, err
	}
	asked.Visibility, err = r.duration("visibility")
	if err != nil {
		return out, err
	}
	if asked.Visibility == 0 && r.values["visibility"] != "" {
		return out, webhook.Invalid("invalid_value", "visibility", "visibility cannot be 0; leave it out for the endpoint's timeout")
	}
	pulled, err := p.Poll(ctx, asked)
	return wire.PulledDeliveries{Data: mapped(pulled, showPulled)}, err
}

func showPulled(p service.Pulled) wire.PulledDelivery {
	headers := make(map[string]string, len(p.Header))
	for name, values := range p.Header {
		headers[name] = strings.Join(values, ", ")
	}
	return wire.PulledDelivery{
		DeliveryID: p.DeliveryID,
		EventID:    p.Event.ID,
		EventType:  p.Event.Type,
		Headers:    headers,
		Body:       string(p.Body),
		ExpiresAt:  p.ExpiresAt.UTC(),
	}
}

// duration reads a bare number as seconds, which is what other long-polling APIs take.
func (q query) duration(name string) (time.Duration, error) {
	var d webhook.Duration
	text := q.values[name]
	if _, err := strconv.ParseUint(text, 10, 64); err == nil {
		text += "s"
	}
	if text != "" {
		if err := d.UnmarshalText([]byte(text)); err != nil {
			return 0, webhook.Invalid("invalid_value", name, "%s: %v", name, err)
		}
	}
	return time.Duration(d), nil
}
