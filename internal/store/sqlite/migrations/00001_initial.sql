-- Times and durations are microseconds, and 0 means none. docs/architecture.md explains the tables.

-- +goose Up
CREATE TABLE compatibility (
    format         INTEGER NOT NULL,
    oldest_format  INTEGER NOT NULL,
    oldest_release TEXT NOT NULL
) STRICT;
INSERT INTO compatibility VALUES (1, 1, '0.1.0');

CREATE TABLE sealing_keys (id TEXT PRIMARY KEY) STRICT;

CREATE TABLE tenants (
    key            INTEGER PRIMARY KEY,
    id             TEXT NOT NULL,
    version        INTEGER NOT NULL,
    name           TEXT NOT NULL DEFAULT '',
    max_endpoints  INTEGER,
    publish_rate   INTEGER,
    uid            TEXT NOT NULL DEFAULT '',
    metadata       TEXT NOT NULL DEFAULT '',
    throttle_rate  INTEGER NOT NULL DEFAULT 0,
    updated_at     INTEGER NOT NULL DEFAULT 0,
    pos_floor      INTEGER NOT NULL DEFAULT 0,
    sequence_floor INTEGER NOT NULL DEFAULT 0,
    manual_since   INTEGER NOT NULL DEFAULT 0,
    manual_sends   INTEGER NOT NULL DEFAULT 0,
    created_at     INTEGER NOT NULL,
    deleted_at     INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE UNIQUE INDEX tenants_by_id ON tenants (id) WHERE deleted_at = 0;
CREATE UNIQUE INDEX tenants_by_uid ON tenants (uid) WHERE uid <> '' AND deleted_at = 0;
CREATE INDEX tenants_by_age ON tenants (created_at, key);
CREATE INDEX tenants_deleted ON tenants (deleted_at) WHERE deleted_at > 0;

CREATE TABLE endpoints (
    key                  INTEGER PRIMARY KEY,
    tenant               INTEGER NOT NULL,
    id                   TEXT NOT NULL,
    status               TEXT NOT NULL DEFAULT 'active',
    status_reason        TEXT NOT NULL DEFAULT '',
    status_since         INTEGER NOT NULL DEFAULT 0,
    stopped_at           INTEGER NOT NULL DEFAULT 0,
    created_at           INTEGER NOT NULL,
    updated_at           INTEGER NOT NULL DEFAULT 0,
    deleted_at           INTEGER NOT NULL DEFAULT 0,
    reset_at             INTEGER NOT NULL DEFAULT 0,
    consecutive_failures INTEGER NOT NULL DEFAULT 0,
    failing_since        INTEGER NOT NULL DEFAULT 0,
    sole_failure         INTEGER NOT NULL DEFAULT 0,
    held_until           INTEGER NOT NULL DEFAULT 0,
    paced_to             INTEGER NOT NULL DEFAULT 0,
    probe_wait           INTEGER NOT NULL DEFAULT 0,
    probe_at             INTEGER NOT NULL DEFAULT 0,
    profile              TEXT NOT NULL DEFAULT '',
    timeout              INTEGER NOT NULL DEFAULT 0,
    concurrency          INTEGER NOT NULL DEFAULT 0,
    rate_limit           REAL NOT NULL DEFAULT 0,
    pull                 INTEGER NOT NULL DEFAULT FALSE,
    ordered              INTEGER NOT NULL DEFAULT FALSE,
    retry                TEXT NOT NULL DEFAULT '',
    url                  TEXT NOT NULL DEFAULT '',
    events               TEXT NOT NULL DEFAULT '',
    channels             TEXT NOT NULL DEFAULT '',
    filter               TEXT NOT NULL DEFAULT '',
    also_sign_with       TEXT NOT NULL DEFAULT '',
    description          TEXT NOT NULL DEFAULT '',
    uid                  TEXT NOT NULL DEFAULT '',
    metadata             TEXT NOT NULL DEFAULT '',
    readable             INTEGER NOT NULL DEFAULT FALSE,
    sealing_key          TEXT NOT NULL DEFAULT '',
    credentials          BLOB
) STRICT;
CREATE UNIQUE INDEX endpoints_by_id ON endpoints (id, tenant, deleted_at);
CREATE UNIQUE INDEX endpoints_by_uid ON endpoints (uid, tenant) WHERE uid <> '';
CREATE INDEX endpoints_by_tenant ON endpoints (tenant, deleted_at, created_at, key);
CREATE INDEX endpoints_by_age ON endpoints (created_at, key);
CREATE INDEX endpoints_by_status ON endpoints (status, created_at, key) WHERE status <> 'active';
CREATE INDEX endpoints_failing ON endpoints (failing_since, key) WHERE failing_since > 0;
CREATE INDEX endpoints_stopped ON endpoints (stopped_at) WHERE stopped_at > 0;
CREATE INDEX endpoints_pulled ON endpoints (deleted_at) WHERE pull;
CREATE INDEX endpoints_deleted ON endpoints (deleted_at) WHERE deleted_at > 0;

CREATE TABLE events (
    pos            INTEGER PRIMARY KEY,
    tenant         INTEGER NOT NULL,
    sequence       INTEGER NOT NULL,
    id             TEXT NOT NULL,
    type           TEXT NOT NULL,
    occurred_at    INTEGER NOT NULL,
    delivery_count INTEGER NOT NULL,
    ordering_key   TEXT NOT NULL DEFAULT '',
    channels       TEXT NOT NULL DEFAULT '',
    tags           TEXT NOT NULL DEFAULT '',
    endpoint_ids   TEXT NOT NULL DEFAULT '',
    skipped        TEXT NOT NULL DEFAULT '',
    blocked_by     TEXT NOT NULL DEFAULT '',
    alias          TEXT NOT NULL DEFAULT '',
    raw            INTEGER NOT NULL DEFAULT FALSE,
    trace          TEXT NOT NULL DEFAULT '',
    fingerprint    BLOB,
    data           BLOB
) STRICT;
-- Each index ends with the row id, which is pos.
CREATE UNIQUE INDEX events_by_id ON events (id, tenant);
CREATE INDEX events_by_tenant ON events (tenant);
CREATE INDEX events_by_tenant_type ON events (tenant, type);
CREATE INDEX events_by_type ON events (type);

CREATE TABLE event_tags (
    pos    INTEGER NOT NULL,
    tenant INTEGER NOT NULL,
    tag    TEXT NOT NULL,
    type   TEXT NOT NULL, -- the event's, so that a search by both reads no event that it then drops
    PRIMARY KEY (pos, tenant, tag)
) STRICT, WITHOUT ROWID;
CREATE INDEX event_tags_by_tenant ON event_tags (tenant, tag, pos);
CREATE INDEX event_tags_by_tenant_type ON event_tags (tenant, tag, type, pos);
CREATE INDEX event_tags_by_tag ON event_tags (tag, pos, type);

CREATE TABLE idempotency_keys (
    pos            INTEGER PRIMARY KEY,
    tenant         INTEGER NOT NULL,
    key            TEXT NOT NULL,
    fingerprint    BLOB NOT NULL,
    event_id       TEXT NOT NULL,
    delivery_count INTEGER NOT NULL,
    blocked_by     TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX idempotency_keys_by_key ON idempotency_keys (tenant, key);

CREATE TABLE queue (
    endpoint     INTEGER NOT NULL,
    pos          INTEGER NOT NULL,
    due_at       INTEGER NOT NULL DEFAULT 0,
    tries        INTEGER NOT NULL DEFAULT 0,
    started_at   INTEGER NOT NULL DEFAULT 0,
    ordering_key TEXT,
    PRIMARY KEY (endpoint, pos)
) STRICT, WITHOUT ROWID;
CREATE INDEX queue_by_pos ON queue (pos, endpoint);
CREATE INDEX queue_by_due ON queue (endpoint, due_at, pos) WHERE due_at <> 0 AND due_at <> 9223372036854775807;
CREATE INDEX queue_by_chain ON queue (endpoint, ordering_key, due_at, pos) WHERE ordering_key IS NOT NULL;

CREATE TABLE outcomes (
    pos      INTEGER NOT NULL,
    endpoint INTEGER NOT NULL,
    status   TEXT NOT NULL,
    reason   TEXT NOT NULL,
    ended_at INTEGER NOT NULL,
    PRIMARY KEY (pos, endpoint)
) STRICT, WITHOUT ROWID;
CREATE INDEX outcomes_by_endpoint ON outcomes (endpoint, pos);
CREATE INDEX outcomes_unsuccessful ON outcomes (status, pos, endpoint) WHERE status <> 'succeeded';
CREATE INDEX outcomes_unsuccessful_by_endpoint ON outcomes (endpoint, status, pos) WHERE status <> 'succeeded';

CREATE TABLE attempts (
    pos         INTEGER NOT NULL,
    endpoint    INTEGER NOT NULL,
    started_at  INTEGER NOT NULL,
    duration    INTEGER NOT NULL,
    manual      INTEGER NOT NULL DEFAULT FALSE,
    status_code INTEGER NOT NULL,
    failure     TEXT NOT NULL DEFAULT '',
    error       TEXT NOT NULL DEFAULT '',
    url         TEXT NOT NULL,
    response    BLOB,
    PRIMARY KEY (pos, endpoint, started_at)
) STRICT, WITHOUT ROWID;

CREATE TABLE statistics (
    endpoint         INTEGER NOT NULL,
    span             INTEGER NOT NULL,
    start            INTEGER NOT NULL,
    successes        INTEGER NOT NULL,
    failures         INTEGER NOT NULL,
    responses        INTEGER NOT NULL,
    response_time    INTEGER NOT NULL,
    slowest_response INTEGER NOT NULL,
    PRIMARY KEY (endpoint, span, start)
) STRICT, WITHOUT ROWID;
CREATE INDEX statistics_by_age ON statistics (span, start);

CREATE TABLE manual_retries (
    endpoint     INTEGER NOT NULL,
    key          INTEGER NOT NULL,
    pos          INTEGER NOT NULL,
    requested_at INTEGER NOT NULL,
    PRIMARY KEY (endpoint, key)
) STRICT, WITHOUT ROWID;
CREATE INDEX manual_retries_by_pos ON manual_retries (pos);

CREATE TABLE hand_outs (
    endpoint   INTEGER NOT NULL,
    pos        INTEGER NOT NULL,
    started_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    manual     INTEGER NOT NULL,
    final_try  INTEGER NOT NULL,
    PRIMARY KEY (endpoint, pos)
) STRICT, WITHOUT ROWID;
CREATE INDEX hand_outs_by_expiry ON hand_outs (endpoint, expires_at);

CREATE TABLE lanes (
    endpoint    INTEGER PRIMARY KEY,
    tenant_id   TEXT NOT NULL,
    owner       INTEGER NOT NULL,
    due_at      INTEGER NOT NULL,
    fresh_after INTEGER NOT NULL,
    revision    INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX lanes_by_owner ON lanes (owner, due_at);

CREATE TABLE replays (
    key         INTEGER PRIMARY KEY,
    id          TEXT NOT NULL UNIQUE,
    tenant      INTEGER NOT NULL,
    endpoint    INTEGER NOT NULL,
    endpoint_id TEXT NOT NULL,
    which       TEXT NOT NULL,
    since       INTEGER NOT NULL,
    until       INTEGER NOT NULL,
    status      TEXT NOT NULL,
    total       INTEGER NOT NULL,
    done        INTEGER NOT NULL,
    last_pos    INTEGER NOT NULL,
    after_pos   INTEGER NOT NULL,
    batch_after INTEGER NOT NULL,
    created_at  INTEGER NOT NULL,
    updated_at  INTEGER NOT NULL
) STRICT;
CREATE INDEX replays_running ON replays (endpoint) WHERE status = 'running';
CREATE INDEX replays_by_tenant ON replays (tenant);

-- Operational events that are yet to be published.
CREATE TABLE notices (
    key       INTEGER PRIMARY KEY,
    endpoint  INTEGER NOT NULL,
    type      TEXT NOT NULL,
    gathering INTEGER NOT NULL,
    noted_at  INTEGER NOT NULL,
    data      TEXT NOT NULL
) STRICT;
CREATE INDEX notices_by_age ON notices (gathering, noted_at, key);
CREATE INDEX notices_by_endpoint ON notices (endpoint, gathering);

-- Tags whose events are being erased, and how far that has come.
CREATE TABLE erasures (
    tenant    INTEGER NOT NULL,
    tag       TEXT NOT NULL,
    after_pos INTEGER NOT NULL,
    last_pos  INTEGER NOT NULL,
    PRIMARY KEY (tenant, tag)
) STRICT, WITHOUT ROWID;

CREATE TABLE api_keys (
    key         INTEGER PRIMARY KEY,
    id          TEXT NOT NULL UNIQUE,
    name        TEXT NOT NULL,
    hash        BLOB NOT NULL UNIQUE,
    prefix      TEXT NOT NULL,
    permissions TEXT NOT NULL,
    endpoint_id TEXT NOT NULL DEFAULT '',
    tenant_id   TEXT NOT NULL,
    created_at  INTEGER NOT NULL
) STRICT;
CREATE INDEX api_keys_by_age ON api_keys (created_at, key);
CREATE INDEX api_keys_by_tenant ON api_keys (tenant_id);

-- Portal links that were logged out before they expired.
CREATE TABLE ended_links (
    hash       BLOB PRIMARY KEY,
    expires_at INTEGER NOT NULL
) STRICT;
CREATE INDEX ended_links_by_expiry ON ended_links (expires_at);

CREATE TABLE event_types (
    key         INTEGER PRIMARY KEY,
    name        TEXT NOT NULL UNIQUE,
    description TEXT NOT NULL,
    example     BLOB,
    schema      BLOB,
    versions    BLOB,
    enforce     INTEGER NOT NULL DEFAULT FALSE,
    deprecated  INTEGER NOT NULL DEFAULT FALSE,
    archived    INTEGER NOT NULL DEFAULT FALSE,
    feature     TEXT NOT NULL DEFAULT '',
    created_at  INTEGER NOT NULL,
    updated_at  INTEGER NOT NULL
) STRICT;
