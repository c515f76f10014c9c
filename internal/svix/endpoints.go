package svix

import (
	"context"
	"math"
	"net/http"
	"slices"
	"time"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

type endpointIn struct {
	URL         field[string]           `json:"url"`
	Description field[string]           `json:"description"`
	UID         field[string]           `json:"uid"`
	Metadata    field[webhook.Metadata] `json:"metadata"`
	Disabled    field[bool]             `json:"disabled"`
	Channels    field[[]string]         `json:"channels"`
	EventTypes  field[[]string]         `json:"eventTypes"`  // SDK 2.x
	FilterTypes field[[]string]         `json:"filterTypes"` // SDK 1.x
	Secret      string                  `json:"secret"`
	Headers     map[string]*string      `json:"headers"`
	rate
}

func (in *endpointIn) change(whole bool) (c webhook.EndpointPatch, err error) {
	types := in.EventTypes
	if !types.hasValue() && in.FilterTypes.Given {
		types = in.FilterTypes
	}
	sorted := func(names []string) []string { return slices.Sorted(slices.Values(names)) }
	if in.FilterTypes.hasValue() && !slices.Equal(sorted(types.Value), sorted(in.FilterTypes.Value)) {
		return c, webhook.Invalid("invalid_value", "eventTypes",
			"eventTypes and filterTypes are two names of one field, and they differ; send only one")
	}
	c = webhook.EndpointPatch{
		URL: in.URL.change(whole), Description: in.Description.change(whole),
		UID: in.UID.change(whole), Metadata: in.Metadata.change(whole),
		Disabled: in.Disabled.change(whole), Channels: in.Channels.change(whole), Events: types.change(whole),
	}
	perSecond := in.either().change(whole)
	c.RateLimit = service.Change[float64]{Given: perSecond.Given,
		Null: perSecond.Given && perSecond.Value == 0, Value: float64(perSecond.Value)}
	if in.Secret != "" {
		c.Secret = given(withSecretPrefix(in.Secret))
	}
	if in.Headers != nil {
		c.Headers = given(in.Headers)
	}
	return c, nil
}

type endpoint struct {
	ID          string           `json:"id"`
	UID         *string          `json:"uid"`
	URL         string           `json:"url"`
	Description string           `json:"description"`
	Metadata    webhook.Metadata `json:"metadata"`
	Disabled    bool             `json:"disabled"`
	Channels    *[]string        `json:"channels"`
	EventTypes  *[]string        `json:"eventTypes"`
	FilterTypes *[]string        `json:"filterTypes"`
	rateOut
	Version   int       `json:"version"` // means nothing any more, but SDK 1.x requires it
	CreatedAt time.Time `json:"createdAt"`
	UpdatedAt time.Time `json:"updatedAt"`
}

func showEndpoint(e *webhook.Endpoint) endpoint {
	types := listOrNull(e.Events)
	if slices.Contains(e.Events, "*") {
		types = nil
	}
	return endpoint{
		ID: e.ID, UID: wire.OrNil(e.UID), URL: e.URL, Description: e.Description,
		Metadata: e.Metadata, Disabled: e.Status != webhook.EndpointActive,
		Channels: listOrNull(e.Channels), EventTypes: types, FilterTypes: types,
		rateOut: showRate(int(min(math.Ceil(e.RateLimit), math.MaxUint16))),
		Version: 1, CreatedAt: e.CreatedAt, UpdatedAt: e.UpdatedAt,
	}
}

func showSaved(e *webhook.Endpoint, err error) (endpoint, error) {
	if err != nil {
		return endpoint{}, err
	}
	return showEndpoint(e), nil
}

// findEndpoint finds only a push endpoint, since other kinds have no form in this API.
func findEndpoint(ctx context.Context, r service.Reader, name string) (*webhook.Endpoint, error) {
	endpoint, err := r.EndpointNamed(ctx, name)
	if err == nil && endpoint.Kind != webhook.PushEndpoint {
		return nil, webhook.NotFound("endpoint", name)
	}
	return endpoint, err
}

// readEndpoint is the endpoint of the path, with the handle that found it.
type readEndpoint struct {
	service.Reader
	endpoint *webhook.Endpoint
}

func asEndpointReader(ctx context.Context, c *call) (e readEndpoint, err error) {
	e.Reader, err = asReader(ctx, c)
	if err == nil {
		e.endpoint, err = findEndpoint(ctx, e.Reader, c.PathValue("endpoint"))
	}
	return e, err
}

// managedEndpoint is readEndpoint for a route that changes it.
type managedEndpoint struct {
	service.Manager
	endpoint *webhook.Endpoint
}

func asEndpointManager(ctx context.Context, c *call) (e managedEndpoint, err error) {
	e.Manager, err = asManager(ctx, c)
	if err == nil {
		e.endpoint, err = findEndpoint(ctx, e.Reader, c.PathValue("endpoint"))
	}
	return e, err
}

func (s *server) addEndpointRoutes() {
	add(s, "GET "+appPath+"/endpoint", http.StatusOK, asReader,
		func(ctx context.Context, r service.Reader, c *call, _ *none) (list[endpoint], error) {
			return page(c.query(), descending, func(request service.PageRequest) (service.Page[*webhook.Endpoint], error) {
				return r.PushEndpoints(ctx, request)
			}, showEndpoint)
		})
	add(s, "POST "+appPath+"/endpoint", http.StatusCreated, asManager,
		func(ctx context.Context, m service.Manager, c *call, in *endpointIn) (endpoint, error) {
			return createEndpoint(ctx, m, in, c.idempotencyKey())
		})
	add(s, "GET "+endpointPath, http.StatusOK, asEndpointReader,
		func(_ context.Context, e readEndpoint, _ *call, _ *none) (endpoint, error) {
			return showEndpoint(e.endpoint), nil
		})
	add(s, "PUT "+endpointPath, http.StatusOK, asManager, putEndpoint)
	add(s, "PATCH "+endpointPath, http.StatusOK, asEndpointManager,
		func(ctx context.Context, e managedEndpoint, _ *call, in *endpointIn) (endpoint, error) {
			return updateEndpoint(ctx, e, in, false)
		})
	add(s, "DELETE "+endpointPath, http.StatusNoContent, asEndpointManager,
		func(ctx context.Context, e managedEndpoint, _ *call, _ *none) (none, error) {
			return none{}, e.DeleteEndpoint(ctx, e.endpoint.ID)
		})
	add(s, "GET "+endpointPath+"/stats", http.StatusOK, asEndpointReader, countDeliveries)
	s.addReplayRoutes()
}

func createEndpoint(ctx context.Context, m service.Manager, in *endpointIn, idempotencyKey string) (endpoint, error) {
	fields, err := in.change(true)
	if err != nil {
		return endpoint{}, err
	}
	return showSaved(m.CreateReadable(ctx, fields, profileForSecret, idempotencyKey))
}

func updateEndpoint(ctx context.Context, e managedEndpoint, in *endpointIn, whole bool) (endpoint, error) {
	patch, err := in.change(whole)
	if err != nil {
		return endpoint{}, err
	}
	return showSaved(e.UpdateReadable(ctx, e.endpoint, patch, profileForSecret))
}

func putEndpoint(ctx context.Context, m service.Manager, c *call, in *endpointIn) (endpoint, error) {
	name := c.PathValue("endpoint")
	current, err := findEndpoint(ctx, m.Reader, name)
	if webhook.KindOf(err) == webhook.KindNotFound {
		keepName(&in.UID, name, "")
		c.status = http.StatusCreated
		return createEndpoint(ctx, m, in, "")
	}
	if err != nil {
		return endpoint{}, err
	}
	keepName(&in.UID, name, current.ID)
	return updateEndpoint(ctx, managedEndpoint{m, current}, in, true)
}

type endpointStats struct {
	Success  int `json:"success"`
	Pending  int `json:"pending"`
	Sending  int `json:"sending"`
	Fail     int `json:"fail"`
	Canceled int `json:"canceled"`
}

func countDeliveries(ctx context.Context, e readEndpoint, c *call, _ *none) (endpointStats, error) {
	q := c.query()
	period := service.Period{Since: q.time("since"), Until: q.time("until")}
	if q.err != nil {
		return endpointStats{}, q.err
	}
	counts, err := e.CountDeliveries(ctx, e.endpoint, period)
	return endpointStats{
		Success: counts.Succeeded, Pending: counts.Untried, Sending: counts.Retrying, Fail: counts.Failed, Canceled: counts.Canceled,
	}, err
}
