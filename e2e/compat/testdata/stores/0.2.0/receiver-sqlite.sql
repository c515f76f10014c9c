PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE webhook_seen (
    id         TEXT PRIMARY KEY,
    expires_at BIGINT NOT NULL
);
INSERT INTO webhook_seen VALUES('51dc7f725afdc8d4d4a5aaf5cafaa8f753ee3678d15738a203ca34cddd3c0d4d',4952298832731996);
INSERT INTO webhook_seen VALUES('5b69a6b8329f57ddabf4bc69e6b6283a03d0b77f6beb75a968f75f2de4bb7f91',4952298832733384);
INSERT INTO webhook_seen VALUES('c4dc252cd8a428c5fbe368aa6d672e990f1049f5059d6e1d2cb9b6fe992cdd98',4952298832748331);
CREATE TABLE webhook_latest (
    id          TEXT PRIMARY KEY,
    occurred_at BIGINT NOT NULL,
    sequence    BIGINT NOT NULL
);
INSERT INTO webhook_latest VALUES('1ed289df8f53baa79fc7ea2e26c40b78ffbaa47b92313073a00891207d5164dd',1767225600000000,42);
CREATE TABLE webhook_inbox (
    id          TEXT PRIMARY KEY,
    ledger      TEXT NOT NULL,
    event       TEXT NOT NULL,
    received_at BIGINT NOT NULL,
    due_at      BIGINT, -- NULL for a dead letter
    attempts    INTEGER NOT NULL DEFAULT 0,
    last_error  TEXT NOT NULL DEFAULT ''
);
INSERT INTO webhook_inbox VALUES('5b69a6b8329f57ddabf4bc69e6b6283a03d0b77f6beb75a968f75f2de4bb7f91','shop','{"Key":"dead","ID":"dead","Type":"order.paid","TenantID":"acme","OccurredAt":"2026-01-01T00:00:00Z","Sequence":42,"Data":"eyJ0b3RhbCI6IDEuMTAsICJiIjoiPMWfPlx1MDBlOSciLCAiYSI6MTIzNDU2Nzg5MDEyMzQ1Njc4OTB9","Body":"eyJkYXRhIjp7InRvdGFsIjogMS4xMCwgImIiOiI8xZ8+XHUwMGU5JyIsICJhIjoxMjM0NTY3ODkwMTIzNDU2Nzg5MH19","Header":{"Webhook-Id":["dead"]}}',1798698832733697,NULL,1,'the event was refused');
INSERT INTO webhook_inbox VALUES('c4dc252cd8a428c5fbe368aa6d672e990f1049f5059d6e1d2cb9b6fe992cdd98','shop','{"Key":"waiting","ID":"waiting","Type":"order.paid","TenantID":"acme","OccurredAt":"2026-01-01T00:00:00Z","Sequence":42,"Data":"eyJ0b3RhbCI6IDEuMTAsICJiIjoiPMWfPlx1MDBlOSciLCAiYSI6MTIzNDU2Nzg5MDEyMzQ1Njc4OTB9","Body":"eyJkYXRhIjp7InRvdGFsIjogMS4xMCwgImIiOiI8xZ8+XHUwMGU5JyIsICJhIjoxMjM0NTY3ODkwMTIzNDU2Nzg5MH19","Header":{"Webhook-Id":["waiting"]}}',1798698832748614,1798698832748614,0,'');
CREATE INDEX webhook_seen_expiry ON webhook_seen (expires_at);
CREATE INDEX webhook_inbox_due ON webhook_inbox (ledger, due_at);
COMMIT;
