-- Times and durations are microseconds, and 0 means none. docs/architecture.md explains the tables.

-- +goose Up
CREATE TABLE ulak.compatibility (
    format         BIGINT NOT NULL,
    oldest_format  BIGINT NOT NULL,
    oldest_release TEXT NOT NULL
);
INSERT INTO ulak.compatibility VALUES (1, 1, '0.1.0');

CREATE TABLE ulak.sealing_keys (id TEXT PRIMARY KEY);

CREATE TABLE ulak.tenants (
    key            BIGINT PRIMARY KEY,
    id             TEXT COLLATE "C" NOT NULL,
    version        BIGINT NOT NULL,
    name           TEXT NOT NULL DEFAULT '',
    max_endpoints  BIGINT,
    publish_rate   BIGINT,
    uid            TEXT COLLATE "C" NOT NULL DEFAULT '',
    metadata       TEXT NOT NULL DEFAULT '',
    throttle_rate  BIGINT NOT NULL DEFAULT 0,
    updated_at     BIGINT NOT NULL DEFAULT 0,
    pos_floor      BIGINT NOT NULL DEFAULT 0,
    sequence_floor BIGINT NOT NULL DEFAULT 0,
    manual_since   BIGINT NOT NULL DEFAULT 0,
    manual_sends   BIGINT NOT NULL DEFAULT 0,
    created_at     BIGINT NOT NULL,
    deleted_at     BIGINT NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX tenants_by_id ON ulak.tenants (id) WHERE deleted_at = 0;
CREATE UNIQUE INDEX tenants_by_uid ON ulak.tenants (uid) WHERE uid <> '' AND deleted_at = 0;
CREATE INDEX tenants_by_age ON ulak.tenants (created_at, key);
CREATE INDEX tenants_deleted ON ulak.tenants (deleted_at) WHERE deleted_at > 0;

CREATE TABLE ulak.endpoints (
    key                  BIGINT PRIMARY KEY,
    tenant               BIGINT NOT NULL,
    id                   TEXT COLLATE "C" NOT NULL,
    status               TEXT COLLATE "C" NOT NULL DEFAULT 'active',
    status_reason        TEXT NOT NULL DEFAULT '',
    status_since         BIGINT NOT NULL DEFAULT 0,
    stopped_at           BIGINT NOT NULL DEFAULT 0,
    created_at           BIGINT NOT NULL,
    updated_at           BIGINT NOT NULL DEFAULT 0,
    deleted_at           BIGINT NOT NULL DEFAULT 0,
    reset_at             BIGINT NOT NULL DEFAULT 0,
    consecutive_failures BIGINT NOT NULL DEFAULT 0,
    failing_since        BIGINT NOT NULL DEFAULT 0,
    sole_failure         BIGINT NOT NULL DEFAULT 0,
    held_until           BIGINT NOT NULL DEFAULT 0,
    paced_to             BIGINT NOT NULL DEFAULT 0,
    probe_wait           BIGINT NOT NULL DEFAULT 0,
    probe_at             BIGINT NOT NULL DEFAULT 0,
    profile              TEXT NOT NULL DEFAULT '',
    timeout              BIGINT NOT NULL DEFAULT 0,
    concurrency          BIGINT NOT NULL DEFAULT 0,
    rate_limit           DOUBLE PRECISION NOT NULL DEFAULT 0,
    pull                 BOOLEAN NOT NULL DEFAULT FALSE,
    ordered              BOOLEAN NOT NULL DEFAULT FALSE,
    retry                TEXT NOT NULL DEFAULT '',
    url                  TEXT NOT NULL DEFAULT '',
    events               TEXT NOT NULL DEFAULT '',
    channels             TEXT NOT NULL DEFAULT '',
    filter               TEXT NOT NULL DEFAULT '',
    also_sign_with       TEXT NOT NULL DEFAULT '',
    description          TEXT NOT NULL DEFAULT '',
    uid                  TEXT COLLATE "C" NOT NULL DEFAULT '',
    metadata             TEXT NOT NULL DEFAULT '',
    readable             BOOLEAN NOT NULL DEFAULT FALSE,
    sealing_key          TEXT NOT NULL DEFAULT '',
    credentials          BYTEA
);
CREATE UNIQUE INDEX endpoints_by_id ON ulak.endpoints (id, tenant, deleted_at);
CREATE UNIQUE INDEX endpoints_by_uid ON ulak.endpoints (uid, tenant) WHERE uid <> '';
CREATE INDEX endpoints_by_tenant ON ulak.endpoints (tenant, deleted_at, created_at, key);
CREATE INDEX endpoints_by_age ON ulak.endpoints (created_at, key);
CREATE INDEX endpoints_by_status ON ulak.endpoints (status, created_at, key) WHERE status <> 'active';
CREATE INDEX endpoints_failing ON ulak.endpoints (failing_since, key) WHERE failing_since > 0;
CREATE INDEX endpoints_stopped ON ulak.endpoints (stopped_at) WHERE stopped_at > 0;
CREATE INDEX endpoints_pulled ON ulak.endpoints (deleted_at) WHERE pull;
CREATE INDEX endpoints_deleted ON ulak.endpoints (deleted_at) WHERE deleted_at > 0;

-- Nodes draw positions independently, so only a tenant's own are distinct.
CREATE TABLE ulak.events (
    pos            BIGINT NOT NULL,
    tenant         BIGINT NOT NULL,
    sequence       BIGINT NOT NULL,
    id             TEXT COLLATE "C" NOT NULL,
    type           TEXT COLLATE "C" NOT NULL,
    occurred_at    BIGINT NOT NULL,
    delivery_count BIGINT NOT NULL,
    ordering_key   TEXT COLLATE "C" NOT NULL DEFAULT '',
    channels       TEXT NOT NULL DEFAULT '',
    tags           TEXT NOT NULL DEFAULT '',
    endpoint_ids   TEXT NOT NULL DEFAULT '',
    skipped        TEXT NOT NULL DEFAULT '',
    blocked_by     TEXT NOT NULL DEFAULT '',
    alias          TEXT NOT NULL DEFAULT '',
    raw            BOOLEAN NOT NULL DEFAULT FALSE,
    trace          TEXT NOT NULL DEFAULT '',
    fingerprint    BYTEA,
    data           BYTEA,
    PRIMARY KEY (tenant, pos)
) WITH (vacuum_truncate = off, autovacuum_vacuum_scale_factor = 0.02);
-- Compressing a large payload would take longer than the rest of its commit.
ALTER TABLE ulak.events ALTER data SET STORAGE EXTERNAL;
CREATE UNIQUE INDEX events_by_id ON ulak.events (id, tenant);
CREATE INDEX events_by_tenant_type ON ulak.events (tenant, type, pos);
CREATE INDEX events_by_type ON ulak.events (type, pos);
CREATE INDEX events_by_pos ON ulak.events (pos);

CREATE TABLE ulak.event_tags (
    pos    BIGINT NOT NULL,
    tenant BIGINT NOT NULL,
    tag    TEXT COLLATE "C" NOT NULL,
    type   TEXT COLLATE "C" NOT NULL, -- the event's, so that a search by both reads no event that it then drops
    PRIMARY KEY (pos, tenant, tag)
) WITH (vacuum_truncate = off, autovacuum_vacuum_scale_factor = 0.02);
CREATE INDEX event_tags_by_tenant ON ulak.event_tags (tenant, tag, pos);
CREATE INDEX event_tags_by_tenant_type ON ulak.event_tags (tenant, tag, type, pos);
CREATE INDEX event_tags_by_tag ON ulak.event_tags (tag, pos, type);

CREATE TABLE ulak.idempotency_keys (
    pos            BIGINT NOT NULL,
    tenant         BIGINT NOT NULL,
    key            TEXT COLLATE "C" NOT NULL,
    fingerprint    BYTEA NOT NULL,
    event_id       TEXT NOT NULL,
    delivery_count BIGINT NOT NULL,
    blocked_by     TEXT NOT NULL,
    PRIMARY KEY (tenant, key)
) WITH (vacuum_truncate = off, autovacuum_vacuum_scale_factor = 0.02);
CREATE INDEX idempotency_keys_by_pos ON ulak.idempotency_keys (pos);

CREATE TABLE ulak.queue (
    endpoint     BIGINT NOT NULL,
    pos          BIGINT NOT NULL,
    due_at       BIGINT NOT NULL DEFAULT 0,
    tries        BIGINT NOT NULL DEFAULT 0,
    started_at   BIGINT NOT NULL DEFAULT 0,
    ordering_key TEXT COLLATE "C",
    PRIMARY KEY (endpoint, pos)
) WITH (vacuum_truncate = off, autovacuum_vacuum_scale_factor = 0.02);
-- Every row meets this condition. Only queries by event state it, so a lane's query, planned while the queue is nearly
-- empty, cannot settle on this index and later read every endpoint's backlog.
CREATE INDEX queue_by_pos ON ulak.queue (pos, endpoint) WHERE tries >= 0;
CREATE INDEX queue_by_due ON ulak.queue (endpoint, due_at, pos) WHERE due_at <> 0 AND due_at <> 9223372036854775807;
CREATE INDEX queue_by_chain ON ulak.queue (endpoint, ordering_key, due_at, pos) WHERE ordering_key IS NOT NULL;

CREATE TABLE ulak.outcomes (
    pos      BIGINT NOT NULL,
    endpoint BIGINT NOT NULL,
    status   TEXT COLLATE "C" NOT NULL,
    reason   TEXT NOT NULL,
    ended_at BIGINT NOT NULL,
    PRIMARY KEY (pos, endpoint)
) WITH (vacuum_truncate = off, autovacuum_vacuum_scale_factor = 0.02);
CREATE INDEX outcomes_by_endpoint ON ulak.outcomes (endpoint, pos);
CREATE INDEX outcomes_unsuccessful ON ulak.outcomes (status, pos, endpoint) WHERE status <> 'succeeded';
CREATE INDEX outcomes_unsuccessful_by_endpoint ON ulak.outcomes (endpoint, status, pos) WHERE status <> 'succeeded';

-- A planner that knows a value to be common looks for it by walking back through all history, which is slow when the
-- value was only common long ago. Without statistics it takes the index that has the value.
ALTER TABLE ulak.events ALTER tenant SET STATISTICS 0, ALTER type SET STATISTICS 0;
ALTER TABLE ulak.event_tags ALTER tenant SET STATISTICS 0, ALTER tag SET STATISTICS 0, ALTER type SET STATISTICS 0;
ALTER TABLE ulak.outcomes ALTER endpoint SET STATISTICS 0;

CREATE TABLE ulak.attempts (
    pos         BIGINT NOT NULL,
    endpoint    BIGINT NOT NULL,
    started_at  BIGINT NOT NULL,
    duration    BIGINT NOT NULL,
    manual      BOOLEAN NOT NULL DEFAULT FALSE,
    status_code BIGINT NOT NULL,
    failure     TEXT NOT NULL DEFAULT '',
    error       TEXT NOT NULL DEFAULT '',
    url         TEXT NOT NULL,
    response    BYTEA,
    PRIMARY KEY (pos, endpoint, started_at)
) WITH (vacuum_truncate = off, autovacuum_vacuum_scale_factor = 0.02);

CREATE TABLE ulak.statistics (
    endpoint         BIGINT NOT NULL,
    span             BIGINT NOT NULL,
    start            BIGINT NOT NULL,
    successes        BIGINT NOT NULL,
    failures         BIGINT NOT NULL,
    responses        BIGINT NOT NULL,
    response_time    BIGINT NOT NULL,
    slowest_response BIGINT NOT NULL,
    PRIMARY KEY (endpoint, span, start)
) WITH (vacuum_truncate = off, fillfactor = 80);
CREATE INDEX statistics_by_age ON ulak.statistics (span, start);

CREATE TABLE ulak.manual_retries (
    endpoint     BIGINT NOT NULL,
    key          BIGINT NOT NULL,
    pos          BIGINT NOT NULL,
    requested_at BIGINT NOT NULL,
    PRIMARY KEY (endpoint, key)
);
CREATE INDEX manual_retries_by_pos ON ulak.manual_retries (pos);

CREATE TABLE ulak.hand_outs (
    endpoint   BIGINT NOT NULL,
    pos        BIGINT NOT NULL,
    started_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    manual     BOOLEAN NOT NULL,
    final_try  BIGINT NOT NULL,
    PRIMARY KEY (endpoint, pos)
) WITH (vacuum_truncate = off, autovacuum_vacuum_scale_factor = 0.02);
CREATE INDEX hand_outs_by_expiry ON ulak.hand_outs (endpoint, expires_at);

CREATE TABLE ulak.lanes (
    endpoint    BIGINT PRIMARY KEY,
    tenant_id   TEXT COLLATE "C" NOT NULL,
    owner       BIGINT NOT NULL,
    due_at      BIGINT NOT NULL,
    fresh_after BIGINT NOT NULL,
    revision    BIGINT NOT NULL DEFAULT 0
) WITH (vacuum_truncate = off);
CREATE INDEX lanes_by_owner ON ulak.lanes (owner, due_at);

CREATE TABLE ulak.nodes (
    id          BIGINT PRIMARY KEY,
    sealing_key TEXT NOT NULL DEFAULT '',
    expires_at  TIMESTAMPTZ NOT NULL,
    draining    BOOLEAN NOT NULL DEFAULT FALSE
) WITH (vacuum_truncate = off);

CREATE TABLE ulak.replays (
    key         BIGINT PRIMARY KEY,
    id          TEXT COLLATE "C" NOT NULL UNIQUE,
    tenant      BIGINT NOT NULL,
    endpoint    BIGINT NOT NULL,
    endpoint_id TEXT NOT NULL,
    which       TEXT NOT NULL,
    since       BIGINT NOT NULL,
    until       BIGINT NOT NULL,
    status      TEXT COLLATE "C" NOT NULL,
    total       BIGINT NOT NULL,
    done        BIGINT NOT NULL,
    last_pos    BIGINT NOT NULL,
    after_pos   BIGINT NOT NULL,
    batch_after BIGINT NOT NULL,
    created_at  BIGINT NOT NULL,
    updated_at  BIGINT NOT NULL
);
CREATE INDEX replays_running ON ulak.replays (endpoint) WHERE status = 'running';
CREATE INDEX replays_by_tenant ON ulak.replays (tenant);

-- Operational events that are yet to be published.
CREATE TABLE ulak.notices (
    key       BIGINT PRIMARY KEY,
    endpoint  BIGINT NOT NULL,
    type      TEXT NOT NULL,
    gathering BOOLEAN NOT NULL,
    noted_at  BIGINT NOT NULL,
    data      TEXT NOT NULL
);
CREATE INDEX notices_by_age ON ulak.notices (gathering, noted_at, key);
CREATE INDEX notices_by_endpoint ON ulak.notices (endpoint, gathering);

-- Tags whose events are being erased, and how far that has come.
CREATE TABLE ulak.erasures (
    tenant    BIGINT NOT NULL,
    tag       TEXT COLLATE "C" NOT NULL,
    after_pos BIGINT NOT NULL,
    last_pos  BIGINT NOT NULL,
    PRIMARY KEY (tenant, tag)
);

CREATE TABLE ulak.api_keys (
    key         BIGINT PRIMARY KEY,
    id          TEXT COLLATE "C" NOT NULL UNIQUE,
    name        TEXT NOT NULL,
    hash        BYTEA NOT NULL UNIQUE,
    prefix      TEXT NOT NULL,
    permissions TEXT NOT NULL,
    endpoint_id TEXT NOT NULL DEFAULT '',
    tenant_id   TEXT COLLATE "C" NOT NULL,
    created_at  BIGINT NOT NULL
);
CREATE INDEX api_keys_by_age ON ulak.api_keys (created_at, key);
CREATE INDEX api_keys_by_tenant ON ulak.api_keys (tenant_id);

-- Portal links that were logged out before they expired.
CREATE TABLE ulak.ended_links (
    hash       BYTEA PRIMARY KEY,
    expires_at BIGINT NOT NULL
);
CREATE INDEX ended_links_by_expiry ON ulak.ended_links (expires_at);

CREATE TABLE ulak.event_types (
    key         BIGINT PRIMARY KEY,
    name        TEXT NOT NULL UNIQUE,
    description TEXT NOT NULL,
    example     BYTEA,
    schema      BYTEA,
    versions    BYTEA,
    enforce     BOOLEAN NOT NULL DEFAULT FALSE,
    deprecated  BOOLEAN NOT NULL DEFAULT FALSE,
    archived    BOOLEAN NOT NULL DEFAULT FALSE,
    feature     TEXT NOT NULL DEFAULT '',
    created_at  BIGINT NOT NULL,
    updated_at  BIGINT NOT NULL
);
