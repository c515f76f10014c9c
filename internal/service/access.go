package service

import (
	"github.com/ulak-webhooks/ulak/internal/auth"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Reader reads one tenant's endpoints, events and deliveries.
type Reader struct {
	service    *Service
	tenantID   string
	isOperator bool
	actor      string // for the audit log
	caller     auth.Principal
}

// Manager also changes that tenant's endpoints and sends to them.
type Manager struct{ Reader }

// Publisher publishes to the tenants that its principal may reach.
type Publisher struct {
	service   *Service
	principal auth.Principal
}

// Catalog reads the event types.
type Catalog struct {
	service *Service
	caller  auth.Principal // a visitor sees only the types whose feature flag it has
}

// Support reads what concerns the whole deployment, but for secrets and API keys. It changes nothing.
type Support struct {
	service *Service
	actor   string
	caller  auth.Principal
}

// Operator also changes the deployment, and reads secrets and API keys.
type Operator struct{ Support }

// Reader needs webhooks:read on the tenant.
func (s *Service) Reader(p auth.Principal, tenantID string) (Reader, error) {
	if err := permit(p, webhook.PermissionRead, tenantID); err != nil {
		return Reader{}, err
	}
	return Reader{s, tenantID, p.Can(webhook.PermissionOperator), p.Subject, p}, nil
}

// Manager needs webhooks:manage on the tenant.
func (s *Service) Manager(p auth.Principal, tenantID string) (Manager, error) {
	if err := permit(p, webhook.PermissionManage, tenantID); err != nil {
		return Manager{}, err
	}
	return Manager{Reader{s, tenantID, p.Can(webhook.PermissionOperator), p.Subject, p}}, nil
}

// Publisher needs events:publish. Each event's tenant is checked when it is published; a tenant that is known sooner
// can be given here too.
func (s *Service) Publisher(p auth.Principal, tenantIDs ...string) (Publisher, error) {
	if err := permit(p, webhook.PermissionPublish, tenantIDs...); err != nil {
		return Publisher{}, err
	}
	return Publisher{s, p}, nil
}

// Catalog needs webhooks:read.
func (s *Service) Catalog(p auth.Principal) (Catalog, error) {
	if err := permit(p, webhook.PermissionRead); err != nil {
		return Catalog{}, err
	}
	return Catalog{s, p}, nil
}

// Operator needs the operator permission. Give the tenant that the call is about, if there is one.
func (s *Service) Operator(p auth.Principal, tenantIDs ...string) (Operator, error) {
	if err := permit(p, webhook.PermissionOperator, tenantIDs...); err != nil {
		return Operator{}, err
	}
	return Operator{Support{s, p.Subject, p}}, nil
}

// Support needs the support permission, which the operator has too. Give the tenant that the call is about, if there is one.
func (s *Service) Support(p auth.Principal, tenantIDs ...string) (Support, error) {
	if !p.Can(webhook.PermissionSupport) {
		return Support{}, webhook.Errorf(webhook.KindForbidden, "permission_denied",
			"this needs the permission operator or support, which the token does not have")
	}
	if err := permit(p, webhook.PermissionSupport, tenantIDs...); err != nil {
		return Support{}, err
	}
	return Support{s, p.Subject, p}, nil
}

// reaches reports whether the tenant is one that the caller's permissions apply to.
func reaches(p auth.Principal, tenantID string) bool {
	if tenantID == webhook.OperatorTenant {
		return p.Can(webhook.PermissionOperator)
	}
	return p.TenantID == "" || p.TenantID == tenantID
}

// permit answers for another tenant as if it did not exist, so a token learns nothing about it.
func permit(p auth.Principal, permission webhook.Permission, tenantIDs ...string) error {
	if !p.Can(permission) {
		return webhook.Errorf(webhook.KindForbidden, "permission_denied",
			"this needs the permission %s, which the token does not have", permission)
	}
	for _, tenantID := range tenantIDs {
		if tenantID == "" {
			return webhook.Invalid("tenant_required", "tenantId",
				"no tenant is named; give tenantId, or the Ulak-Tenant header where the route has no tenant")
		}
		if !reaches(p, tenantID) {
			return webhook.NotFound("tenant", tenantID)
		}
		if err := webhook.CheckTenantID(tenantID); err != nil {
			return err
		}
	}
	return nil
}
