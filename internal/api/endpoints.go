package api

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

const (
	endpointsTag = "Endpoints"
	endpointPath = tenantRoot + "/endpoints/{id}"
)

func (s *server) addEndpointRoutes() {
	const tag = endpointsTag
	filters := slices.Concat([]parameter{{"status", "active, paused or disabled."}}, paging, endpointSearch)
	choices := map[string][]string{"status": endpointStatuses}

	add(s, operation{
		id: "listAllEndpoints", method: http.MethodGet, path: root + "/endpoints", tag: tag, summary: "List endpoints across tenants",
		query: slices.Concat(tenantFilter, filters), choices: choices,
	}, asSupport, func(ctx context.Context, o service.Support, r *request, _ *none) (wire.List[wire.Endpoint], error) {
		page, err := o.SearchEndpoints(ctx, r.values["tenantId"], r.values["q"], webhook.EndpointStatus(r.values["status"]), r.page)
		return listOf(page, s.showEndpoint), err
	})
	add(s, operation{
		id: "listEndpoints", method: http.MethodGet, path: tenantRoot + "/endpoints", tag: tag, summary: "List endpoints",
		query: filters, choices: choices,
	}, asReader, func(ctx context.Context, reader service.Reader, r *request, _ *none) (wire.List[wire.Endpoint], error) {
		page, err := reader.SearchEndpoints(ctx, r.values["q"], webhook.EndpointStatus(r.values["status"]), r.page)
		return listOf(page, s.showEndpoint), err
	})
	add(s, operation{
		id: "createEndpoint", method: http.MethodPost, path: tenantRoot + "/endpoints", tag: tag, summary: "Create an endpoint",
		status: http.StatusCreated,
	}, asManager, s.createEndpoint)
	add(s, operation{id: "getEndpoint", method: http.MethodGet, path: endpointPath, tag: tag, summary: "Get an endpoint"},
		asReader, func(ctx context.Context, reader service.Reader, r *request, _ *none) (wire.Endpoint, error) {
			return s.endpointOrError(reader.Endpoint(ctx, r.PathValue("id")))
		})
	add(s, operation{
		id: "updateEndpoint", method: http.MethodPatch, path: endpointPath, tag: tag,
		summary: "Change an endpoint with a JSON merge patch",
	}, asManager, func(ctx context.Context, m service.Manager, r *request, in *wire.EndpointInput) (wire.Endpoint, error) {
		changed, err := m.UpdateEndpoint(ctx, r.PathValue("id"), in.Patch())
		shown, err := s.endpointOrError(changed, err)
		if err == nil && (in.AlsoSignWith.Given || in.AlsoSecret.Given) {
			shown.AlsoSecret = changed.Credentials.AlsoSecret
		}
		return shown, err
	})
	add(s, operation{
		id: "deleteEndpoint", method: http.MethodDelete, path: endpointPath, tag: tag,
		summary: "Delete an endpoint and cancel its pending deliveries",
	}, asManager, deleteEndpoint)

	for _, action := range []struct {
		verb, summary string
		status        webhook.EndpointStatus
	}{
		{"pause", "Stop sending, and collect deliveries", webhook.EndpointPaused},
		{"disable", "Stop sending, and collect no more deliveries", webhook.EndpointDisabled},
		{"resume", "Reset the failure count and send the backlog", webhook.EndpointActive},
	} {
		add(s, operation{
			id: action.verb + "Endpoint", method: http.MethodPost, path: endpointPath + "/" + action.verb, tag: tag,
			summary: action.summary,
		}, asManager, func(ctx context.Context, m service.Manager, r *request, _ *none) (wire.Endpoint, error) {
			return s.endpointOrError(m.SetEndpointStatus(ctx, r.PathValue("id"), action.status))
		})
	}

	add(s, operation{
		id: "rotateSecret", method: http.MethodPost, path: endpointPath + "/rotate-secret", tag: tag,
		summary: "Give an endpoint a new secret", bodyOptional: true,
	}, asManager, s.rotateSecret)
	add(s, operation{
		id: "endOverlap", method: http.MethodDelete, path: endpointPath + "/previous-secret", tag: tag,
		summary: "Stop signing with the previous secret",
	}, asManager, func(ctx context.Context, m service.Manager, r *request, _ *none) (none, error) {
		return none{}, m.EndOverlap(ctx, r.PathValue("id"))
	})
	add(s, operation{
		id: "testEndpoint", method: http.MethodPost, path: endpointPath + "/test", tag: tag,
		summary: "Send webhook.test, or an example, now and once", bodyOptional: true,
	}, asManager, func(ctx context.Context, m service.Manager, r *request, in *wire.TestInput) (wire.TestResult, error) {
		sent, err := m.TestWithExample(ctx, r.PathValue("id"), in.Type)
		shown := showAttempt(sent)
		return wire.TestResult{
			Success:    sent.Succeeded(),
			StatusCode: shown.StatusCode,
			DurationMs: shown.DurationMs,
			Failure:    shown.Failure,
			Error:      shown.Error,
			Response:   shown.Response,
		}, err
	})
}

func (s *server) showEndpoint(e *webhook.Endpoint) wire.Endpoint {
	shown := wire.ShowEndpoint(e, time.Now())
	shown.PublicKey = s.Service.PublicKey(e)
	shown.AlsoPublicKey = s.Service.AlsoPublicKey(e)
	if own := e.Credentials.TLS; own != nil {
		shown.TLS.Value = &wire.TLSSummary{HasCA: own.CA != "", CertificateExpiresAt: wire.TimeOrNil(service.CertificateExpiry(own))}
	}
	return shown
}

func (s *server) endpointOrError(e *webhook.Endpoint, err error) (wire.Endpoint, error) {
	if err != nil {
		return wire.Endpoint{}, err
	}
	return s.showEndpoint(e), nil
}

func (s *server) createEndpoint(ctx context.Context, m service.Manager, _ *request, in *wire.NewEndpointInput,
) (wire.CreatedEndpoint, error) {
	fields := in.Patch()
	fields.URL.Value = in.URL
	created, err := m.CreateEndpoint(ctx, in.ID, fields)
	if err != nil {
		return wire.CreatedEndpoint{}, err
	}
	shown := wire.CreatedEndpoint{Endpoint: s.showEndpoint(created), Secret: created.Credentials.Secret}
	shown.AlsoSecret = created.Credentials.AlsoSecret
	return shown, nil
}

func deleteEndpoint(ctx context.Context, m service.Manager, r *request, _ *none) (none, error) {
	return none{}, m.DeleteEndpoint(ctx, r.PathValue("id"))
}

func (s *server) rotateSecret(ctx context.Context, m service.Manager, r *request, in *wire.RotationInput) (wire.Rotation, error) {
	rotated, err := m.RotateSecret(ctx, r.PathValue("id"), service.Rotation{Secret: in.Secret,
		Overlap: (*time.Duration)(in.Overlap), Also: in.Also})
	if err != nil {
		return wire.Rotation{}, err
	}
	shown := s.showEndpoint(rotated)
	if in.Also {
		return wire.Rotation{
			Secret:                  rotated.Credentials.AlsoSecret,
			PublicKey:               shown.AlsoPublicKey,
			PreviousSecretExpiresAt: shown.PreviousAlsoSecretExpiresAt,
		}, nil
	}
	return wire.Rotation{
		Secret:                  rotated.Credentials.Secret,
		PublicKey:               shown.PublicKey,
		PreviousSecretExpiresAt: shown.PreviousSecretExpiresAt,
	}, nil
}
