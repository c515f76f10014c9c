package svix

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

// rate has the name that SDK 1.x sends and the one that 2.x sends.
type rate struct {
	RateLimit    field[int] `json:"rateLimit"`
	ThrottleRate field[int] `json:"throttleRate"`
}

func (r rate) either() field[int] {
	if r.ThrottleRate.hasValue() || !r.RateLimit.Given {
		return r.ThrottleRate
	}
	return r.RateLimit
}

type rateOut struct {
	RateLimit    *int `json:"rateLimit"`
	ThrottleRate *int `json:"throttleRate"`
}

func showRate(perSecond int) rateOut { return rateOut{wire.OrNil(perSecond), wire.OrNil(perSecond)} }

type applicationIn struct {
	Name     field[string]           `json:"name"`
	UID      field[string]           `json:"uid"`
	Metadata field[webhook.Metadata] `json:"metadata"`
	rate
}

func (in *applicationIn) change(whole bool) (service.TenantChange, error) {
	c := service.TenantChange{
		Name: in.Name.change(whole), UID: in.UID.change(whole),
		Metadata: in.Metadata.change(whole), ThrottleRate: in.either().change(whole),
	}
	if c.Name.Given && strings.TrimSpace(c.Name.Value) == "" {
		return c, webhook.Invalid("invalid_value", "name", "name is missing or empty; give the application a name")
	}
	return c, nil
}

func (in *applicationIn) create(ctx context.Context, o service.Operator, idempotencyKey string) (webhook.Tenant, bool, error) {
	fields, err := in.change(true)
	if err != nil {
		return webhook.Tenant{}, false, err
	}
	return o.CreateTenant(ctx, fields, idempotencyKey)
}

func (in *applicationIn) update(ctx context.Context, o service.Operator, id string, whole bool) (application, error) {
	patch, err := in.change(whole)
	if err != nil {
		return application{}, err
	}
	tenant, err := o.UpdateTenant(ctx, id, patch)
	return showApplication(tenant), notFoundAsApplication(err, id)
}

type application struct {
	ID       string           `json:"id"`
	UID      *string          `json:"uid"`
	Name     string           `json:"name"`
	Metadata webhook.Metadata `json:"metadata"`
	rateOut
	CreatedAt time.Time `json:"createdAt"`
	UpdatedAt time.Time `json:"updatedAt"`
}

func showApplication(t webhook.Tenant) application {
	if t.UpdatedAt.IsZero() {
		t.UpdatedAt = t.CreatedAt
	}
	return application{t.ID, wire.OrNil(t.UID), t.Name, t.Metadata, showRate(t.ThrottleRate), t.CreatedAt, t.UpdatedAt}
}

func (s *server) addApplicationRoutes() {
	add(s, "GET /app", http.StatusOK, asSupport, listApplications)
	add(s, "POST /app", http.StatusCreated, asOperator, repeatable(createApplication))
	add(s, "GET "+appPath, http.StatusOK, asReader, func(ctx context.Context, r service.Reader, _ *call, _ *none) (application, error) {
		tenant, err := r.Tenant(ctx)
		return showApplication(tenant), err
	})
	add(s, "PUT "+appPath, http.StatusOK, asOperator, putApplication)
	add(s, "PATCH "+appPath, http.StatusOK, asOperator,
		func(ctx context.Context, o service.Operator, c *call, in *applicationIn) (application, error) {
			id, err := c.tenant(ctx, webhook.PermissionOperator)
			if err != nil {
				return application{}, err
			}
			return in.update(ctx, o, id, false)
		})
	add(s, "DELETE "+appPath, http.StatusNoContent, asOperator,
		func(ctx context.Context, o service.Operator, c *call, _ *none) (none, error) {
			id, err := c.tenant(ctx, webhook.PermissionOperator)
			if err != nil {
				return none{}, err
			}
			return none{}, o.DeleteTenant(ctx, id)
		})
}

func listApplications(ctx context.Context, o service.Support, c *call, _ *none) (list[application], error) {
	q := c.query()
	filter := service.TenantFilter{
		SkipWithoutEndpoints: q.flag("exclude_apps_with_no_endpoints", false),
		SkipAllStopped:       q.flag("exclude_apps_with_disabled_endpoints", false),
	}
	if q.flag("exclude_apps_with_svix_play_endpoints", false) {
		filter.SkipAllUnder = "https://play.svix.com/"
	}
	return page(q, ascending, func(request service.PageRequest) (service.Page[webhook.Tenant], error) {
		return o.SearchTenants(ctx, filter, request)
	}, showApplication)
}

func notFoundAsApplication(err error, name string) error {
	if webhook.KindOf(err) == webhook.KindNotFound {
		return webhook.NotFound("application", name)
	}
	return err
}

// tenant finds the application of the path.
func (c *call) tenant(ctx context.Context, permission webhook.Permission) (string, error) {
	return c.tenantOrInline(ctx, permission, nil)
}

// tenantOrInline finds the application of the path, or creates it if the body describes it.
func (c *call) tenantOrInline(ctx context.Context, permission webhook.Permission, inline *applicationIn) (string, error) {
	name := c.PathValue("app")
	if inline == nil {
		id, err := c.service.TenantNamed(ctx, c.principal, permission, name)
		return id, notFoundAsApplication(err, name)
	}
	id, err := c.service.EnsureTenant(ctx, c.principal, permission, name, func() (service.TenantChange, error) {
		if inline.UID.Value != name {
			return service.TenantChange{}, webhook.Invalid("invalid_value", "application.uid",
				"application.uid must be the application's name in the path, %s", webhook.Quote(name))
		}
		return inline.change(true)
	})
	return id, notFoundAsApplication(err, name)
}

func createApplication(ctx context.Context, o service.Operator, c *call, in *applicationIn) (application, error) {
	q := c.query()
	mayExist := q.flag("get_if_exists", false)
	if q.err != nil {
		return application{}, q.err
	}
	tenant, created, err := in.create(ctx, o, c.idempotencyKey())
	switch {
	case err != nil || created || in.UID.Value == "":
	case mayExist:
		c.status = http.StatusOK
	default:
		err = webhook.AliasTaken("application", "uid", in.UID.Value)
	}
	return showApplication(tenant), err
}

// keepName makes a PUT without a uid repeatable: what the path names by uid stays known by it.
func keepName(uid *field[string], inPath, id string) {
	if !uid.Given && inPath != id {
		*uid = field[string](given(inPath))
	}
}

func putApplication(ctx context.Context, o service.Operator, c *call, in *applicationIn) (application, error) {
	id, err := c.tenant(ctx, webhook.PermissionOperator)
	if err != nil && webhook.KindOf(err) != webhook.KindNotFound {
		return application{}, err
	}
	if id == "" {
		keepName(&in.UID, c.PathValue("app"), "")
		tenant, created, err := in.create(ctx, o, "")
		c.status = http.StatusCreated
		if err != nil || created {
			return showApplication(tenant), err
		}
		if in.UID.Value != c.PathValue("app") {
			return application{}, webhook.AliasTaken("application", "uid", in.UID.Value)
		}
		id, c.status = tenant.ID, http.StatusOK // another call has just created it
	}
	keepName(&in.UID, c.PathValue("app"), id)
	return in.update(ctx, o, id, true)
}
