-- The receiver's tables, for PostgreSQL and SQLite alike. Times are microseconds since 1970. An id is the SHA-256 of
-- a ledger's name and a key, so that any text of any length can be a key.

CREATE TABLE IF NOT EXISTS webhook_seen (
    id         TEXT PRIMARY KEY,
    expires_at BIGINT NOT NULL
);
CREATE INDEX IF NOT EXISTS webhook_seen_expiry ON webhook_seen (expires_at);

CREATE TABLE IF NOT EXISTS webhook_latest (
    id          TEXT PRIMARY KEY,
    occurred_at BIGINT NOT NULL,
    sequence    BIGINT NOT NULL
);

CREATE TABLE IF NOT EXISTS webhook_inbox (
    id          TEXT PRIMARY KEY,
    ledger      TEXT NOT NULL,
    event       TEXT NOT NULL,
    received_at BIGINT NOT NULL,
    due_at      BIGINT, -- NULL for a dead letter
    attempts    INTEGER NOT NULL DEFAULT 0,
    last_error  TEXT NOT NULL DEFAULT ''
);
CREATE INDEX IF NOT EXISTS webhook_inbox_due ON webhook_inbox (ledger, due_at);
