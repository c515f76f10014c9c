package store

import (
	"cmp"
	"context"
	"time"

	"github.com/ulak-webhooks/ulak/internal/store/query"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const (
	endpointColumns = `p.key, t.id, p.id, p.kind, p.url, p.uid, p.settings, p.status, p.status_reason, p.status_since, p.created_at,
		p.updated_at, p.sealing_key, p.credentials, t.external_id, ` + query.HealthColumns
	selectEndpoints = `SELECT ` + endpointColumns + ` FROM ulak.endpoints p JOIN ulak.tenants t ON t.key = p.tenant`

	// A deleted endpoint keeps its row for as long as deliveries refer to it, but not its secrets.
	wipeEndpoint = `url = '', uid = '', settings = '', sealing_key = '', credentials = NULL`
)

func (s *Store) scanEndpoint(row Row) (*webhook.Endpoint, error) {
	var (
		e      webhook.Endpoint
		keyID  string
		sealed []byte
	)
	err := row.Scan(append([]any{
		&e.Key, &e.TenantID, &e.ID, &e.Kind, &e.URL, &e.UID, query.JSON(&e.EndpointSettings), &e.Status, &e.StatusReason,
		query.Time(&e.StatusSince), query.Time(&e.CreatedAt), query.Time(&e.UpdatedAt), &keyID, &sealed, &e.ExternalID,
	}, query.HealthFields(&e.Health)...)...)
	if e.Kind != webhook.PushEndpoint {
		// The column serves every kind, so that searches, incidents and replays find each by its host.
		e.Place = e.URL
		e.URL = ""
	}
	if err == nil {
		s.unseal(&e, keyID, sealed)
		e.Blocked = s.blockedByProfile[e.Profile]
	}
	return &e, err
}

func (s *Store) findEndpoint(ctx context.Context, db Reader, tenantID, id string) (*webhook.Endpoint, error) {
	endpoint, found, err := query.One(ctx, db, s.scanEndpoint,
		selectEndpoints+` WHERE t.id = $1 AND t.deleted_at = 0 AND p.id = $2 AND p.deleted_at = 0`, tenantID, id)
	return endpoint, missing(found, err, "endpoint", id)
}

// endpointByKey returns nil if the endpoint has been deleted.
func (t *txn) endpointByKey(ctx context.Context, key webhook.Key) (*webhook.Endpoint, error) {
	endpoint, _, err := query.One(ctx, t, t.store.scanEndpoint, selectEndpoints+` WHERE p.key = $1 AND p.deleted_at = 0`, key)
	return endpoint, err
}

// Endpoint returns one of a tenant's endpoints.
func (s *Store) Endpoint(ctx context.Context, tenantID, id string) (*webhook.Endpoint, error) {
	return s.findEndpoint(ctx, s.db, tenantID, id)
}

// CreateEndpoint stores a new endpoint, active unless it is given as disabled, and fills in its key and times. The
// tenant's own limit, if it has one, replaces defaultLimit.
func (s *Store) CreateEndpoint(ctx context.Context, e *webhook.Endpoint, defaultLimit int) error {
	return s.write(ctx, []string{e.TenantID}, func(ctx context.Context, t *txn) error {
		key, tenant, err := t.findOrCreateTenant(ctx, e.TenantID)
		if err != nil {
			return err
		}
		taken, err := query.Value[bool](ctx, t, `SELECT TRUE FROM ulak.endpoints WHERE id = $1 AND tenant = $2 AND deleted_at = 0`, e.ID, key)
		if err != nil {
			return err
		}
		if taken {
			return webhook.Errorf(webhook.KindConflict, "endpoint_id_taken",
				"the tenant already has an endpoint %s; change that one, or use another id", webhook.Quote(e.ID))
		}
		if err := t.checkEndpointUID(ctx, e); err != nil {
			return err
		}
		limit := defaultLimit
		if tenant.MaxEndpoints != nil {
			limit = *tenant.MaxEndpoints
		}
		count, err := query.Value[int](ctx, t, `SELECT count(*) FROM ulak.endpoints WHERE tenant = $1 AND deleted_at = 0`, key)
		if err != nil {
			return err
		}
		if count >= limit {
			return webhook.Invalid("endpoint_limit", "",
				"this tenant can have at most %d endpoints (max-endpoints); delete one, or ask the operator to raise the limit", limit)
		}
		e.CreatedAt = t.now
		t.addEndpoint(key, e)
		t.auditEndpoint(nil, e)
		t.touch(e.TenantID)
		return nil
	})
}

// UpdateEndpoint applies change to the endpoint under the tenant's lock. Change must be quick and do no I/O.
func (s *Store) UpdateEndpoint(
	ctx context.Context, tenantID, id string, change func(e *webhook.Endpoint, now time.Time) error,
) (*webhook.Endpoint, error) {
	var endpoint *webhook.Endpoint
	err := s.write(ctx, []string{tenantID}, func(ctx context.Context, t *txn) (err error) {
		endpoint, err = s.findEndpoint(ctx, t, tenantID, id)
		if err != nil {
			return err
		}
		before, credentials := *endpoint, toJSON(endpoint.Credentials)
		if err := change(endpoint, t.now); err != nil {
			return err
		}
		if err := t.checkEndpointUID(ctx, endpoint); err != nil {
			return err
		}
		if toJSON(endpoint.Credentials) != credentials || endpoint.Transformation != before.Transformation {
			t.stageProbe(endpoint)
		}
		if isResume(&before, endpoint) {
			if err := t.resume(ctx, endpoint.Key); err != nil {
				return err
			}
		}
		t.auditEndpoint(&before, endpoint)
		return t.changeEndpoint(ctx, endpoint)
	})
	return endpoint, err
}

func (t *txn) changeEndpoint(ctx context.Context, e *webhook.Endpoint) error {
	t.saveEndpoint(e)
	return t.signalLane(ctx, Lane{e.TenantID, e.Key})
}

// addEndpoint writes a new endpoint, active unless it has a status. The caller touches the tenant.
func (t *txn) addEndpoint(tenant webhook.Key, e *webhook.Endpoint) {
	e.Key = webhook.NewKey()
	e.Kind = cmp.Or(e.Kind, webhook.PushEndpoint)
	e.Status = cmp.Or(e.Status, webhook.EndpointActive)
	e.StatusSince = t.now
	e.Health = webhook.Health{ResetAt: t.now}
	if e.IsDestination() {
		t.ensureExternalID(tenant)
	}
	t.writeEndpoint(tenant, e)
}

// saveEndpoint writes an endpoint that exists.
func (t *txn) saveEndpoint(e *webhook.Endpoint) {
	t.noteStatus(e)
	t.writeEndpoint(0, e)
	t.touch(e.TenantID)
}

// stopped_at is when the wait for pause-hold began; going from paused to disabled does not start it again.
// Without a sealing key, the stored credentials stay.
const upsertEndpoint = `INSERT INTO ulak.endpoints AS p (key, tenant, id, kind, url, uid, settings, status, status_reason, status_since,
		stopped_at, created_at, updated_at, reset_at, probe_asks, sealing_key, credentials)
	VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17)
	ON CONFLICT (key) DO UPDATE SET url = excluded.url, uid = excluded.uid, settings = excluded.settings, status = excluded.status,
		status_reason = excluded.status_reason, status_since = excluded.status_since, updated_at = excluded.updated_at,
		reset_at = excluded.reset_at, probe_asks = excluded.probe_asks,
		stopped_at = CASE WHEN excluded.status = 'active' THEN 0
			WHEN p.status <> excluded.status AND (p.stopped_at = 0 OR excluded.status = 'paused') THEN excluded.stopped_at
			ELSE p.stopped_at END,
		sealing_key = CASE WHEN excluded.sealing_key = '' THEN p.sealing_key ELSE excluded.sealing_key END,
		credentials = CASE WHEN excluded.sealing_key = '' THEN p.credentials ELSE excluded.credentials END`

// writeEndpoint is the one writer of an endpoint's settings, status and credentials. Only a new one needs tenant.
func (t *txn) writeEndpoint(tenant webhook.Key, e *webhook.Endpoint) {
	var (
		stoppedAt time.Time
		keyID     string
		sealed    []byte
	)
	if e.Status != webhook.EndpointActive {
		stoppedAt = e.StatusSince
	}
	if e.Credentials.Secret != "" { // or else they could not be opened
		keyID, sealed = t.store.seal(e)
	}
	e.UpdatedAt = t.now
	t.execOnCommit(upsertEndpoint, e.Key, tenant, e.ID, string(e.Kind), e.Address(), e.UID, toJSON(e.EndpointSettings),
		string(e.Status), string(e.StatusReason), query.Micros(e.StatusSince), query.Micros(stoppedAt), query.Micros(e.CreatedAt),
		t.changes.Now, query.Micros(e.Health.ResetAt), e.Health.ProbeAsks, keyID, sealed)
	put(&t.health, e.Key, &e.Health)
}

// DeleteEndpoint deletes an endpoint and cancels its pending deliveries: the first of them now, the rest in CloseStoppedBacklogs.
func (s *Store) DeleteEndpoint(ctx context.Context, tenantID, id string) error {
	return s.write(ctx, []string{tenantID}, func(ctx context.Context, t *txn) error {
		endpoint, err := s.findEndpoint(ctx, t, tenantID, id)
		if err != nil {
			return err
		}
		t.execOnCommit(`UPDATE ulak.endpoints SET deleted_at = $2, stopped_at = 1, `+wipeEndpoint+` WHERE key = $1`, endpoint.Key, t.changes.Now)
		t.execOnCommit(`DELETE FROM ulak.manual_retries WHERE endpoint = $1`, endpoint.Key)
		t.execOnCommit(`UPDATE ulak.replays SET status = 'canceled', updated_at = $2 WHERE endpoint = $1 AND status = 'running'`,
			endpoint.Key, t.changes.Now)
		t.touch(tenantID)
		t.auditEndpoint(endpoint, nil)
		_, err = t.closeDeletedBacklog(ctx, Lane{tenantID, endpoint.Key})
		return err
	})
}

// AutoPause pauses a failing endpoint, unless its record has been reset since resetAt. It reports whether it did.
func (l *Lease) AutoPause(ctx context.Context, lane Lane, resetAt time.Time, reason webhook.StatusReason) (paused bool, err error) {
	err = l.store.committer.call(ctx, &write{locks: []string{lane.TenantID}, lease: l, task: func(ctx context.Context, t *txn) error {
		endpoint, err := t.endpointByKey(ctx, lane.Endpoint)
		paused = endpoint != nil && endpoint.Status == webhook.EndpointActive && endpoint.Health.ResetAt.Equal(resetAt)
		if err != nil || !paused {
			return err
		}
		before := *endpoint
		endpoint.SetStatus(webhook.EndpointPaused, reason, t.now)
		t.auditEndpoint(&before, endpoint)
		return t.changeEndpoint(ctx, endpoint)
	}})
	return paused && err == nil, err
}
