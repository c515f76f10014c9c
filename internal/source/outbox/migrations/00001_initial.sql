CREATE TABLE ulak.outbox_format (
    format        integer PRIMARY KEY,
    oldest_format integer NOT NULL -- the oldest that a release may know and still drain this outbox
);
INSERT INTO ulak.outbox_format VALUES (1, 1);

-- Nothing that a caller gives is unique here: such an index would make one transaction wait for another. The key is
-- there for logical replication, which refuses deletes without one.
CREATE TABLE ulak.outbox (
    -- With a larger cache, a later transaction could draw an earlier position.
    position     bigint GENERATED ALWAYS AS IDENTITY (CACHE 1) PRIMARY KEY,
    xid          xid8 NOT NULL DEFAULT pg_catalog.pg_current_xact_id(),
    published_at timestamptz NOT NULL,
    tenant       text NOT NULL,
    type         text NOT NULL,
    -- As text, its length is known without reading it.
    data         text NOT NULL,
    id           text NOT NULL,
    occurred_at  timestamptz,
    ordering_key text,
    channels     text[],
    tags         text[]
);
CREATE INDEX outbox_by_xid ON ulak.outbox (xid);

CREATE TABLE ulak.outbox_set_aside (
    row_id       uuid PRIMARY KEY,
    set_aside_at timestamptz NOT NULL DEFAULT pg_catalog.now(),
    code         text NOT NULL,
    reason       text NOT NULL,
    published_at timestamptz NOT NULL,
    tenant       text NOT NULL,
    type         text NOT NULL,
    data         text NOT NULL,
    id           text NOT NULL,
    occurred_at  timestamptz,
    ordering_key text,
    channels     text[],
    tags         text[]
);

CREATE TABLE ulak.outbox_lease (
    only_row   boolean PRIMARY KEY CHECK (only_row),
    holder     text NOT NULL,
    expires_at timestamptz NOT NULL
);
INSERT INTO ulak.outbox_lease VALUES (true, '', '-infinity');

-- It never notifies: NOTIFY takes a server-wide lock at commit, and rules out PREPARE TRANSACTION.
CREATE FUNCTION ulak.publish(
    tenant text, type text, data json,
    id text DEFAULT NULL, occurred_at timestamptz DEFAULT NULL, ordering_key text DEFAULT NULL,
    channels text[] DEFAULT NULL, tags text[] DEFAULT NULL
) RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    published timestamptz := clock_timestamp();
    micros    bigint := extract(epoch FROM published) * 1000000;
BEGIN
    IF tenant IS NULL OR type IS NULL OR data IS NULL THEN
        RAISE null_value_not_allowed USING
            MESSAGE = format('ulak.publish: %s is NULL', CASE WHEN tenant IS NULL THEN 'tenant' WHEN type IS NULL THEN 'type' ELSE 'data' END),
            HINT = 'Give a tenant, a type and data. For no data, give ''{}'' or ''null''.';
    END IF;
    IF getdatabaseencoding() = 'SQL_ASCII' THEN
        -- Such a database takes any bytes, and would then refuse to hand them to the drainer.
        PERFORM convert_to(concat_ws(' ', tenant, type, data, id, ordering_key, channels, tags), 'UTF8');
    END IF;
    IF id IS NULL OR id = '' THEN
        -- A UUIDv7: milliseconds, the version and microseconds, then the variant and random half of a UUIDv4.
        id := encode(int8send(micros / 1000 * 65536 + 7 * 4096 + micros % 1000) || substr(uuid_send(gen_random_uuid()), 9), 'hex')::uuid;
    END IF;
    INSERT INTO ulak.outbox (published_at, tenant, type, data, id, occurred_at, ordering_key, channels, tags)
    VALUES (published, tenant, type, data::text, id, occurred_at, ordering_key, channels, tags);
    RETURN id;
END
$$;
REVOKE ALL ON FUNCTION ulak.publish FROM PUBLIC;
COMMENT ON FUNCTION ulak.publish IS 'Publishes an event to a tenant''s webhooks if this transaction commits, and returns the event''s id.';
