SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA ulak;
CREATE DOMAIN ulak.event_type AS text;
CREATE FUNCTION ulak.add_to_outbox(tenant text, type text, data text, id text, occurred_at timestamp with time zone, ordering_key text, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) RETURNS text
    LANGUAGE plpgsql
    AS $$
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
    INSERT INTO ulak.outbox (published_at, tenant, type, data, id, occurred_at, ordering_key, channels, tags, retain_data, deliver_at)
    VALUES (published, tenant, type, data, id, occurred_at, ordering_key, channels, tags, retain_data, deliver_at);
    RETURN id;
END
$$;
CREATE FUNCTION ulak.publish(tenant anyelement, type text, data json, id bigint, occurred_at timestamp with time zone DEFAULT NULL::timestamp with time zone, ordering_key anycompatible DEFAULT NULL::text, channels text[] DEFAULT NULL::text[], tags text[] DEFAULT NULL::text[], retain_data interval DEFAULT NULL::interval, deliver_at timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
            BEGIN
                -- format calls a type's output function. A cast could be the caller's own code, run with the owner's rights.
                RETURN ulak.add_to_outbox(CASE WHEN num_nulls(tenant) = 0 THEN format('%s', tenant) END, type, data::text, id::text,
                    occurred_at, CASE WHEN num_nulls(ordering_key) = 0 THEN CASE WHEN pg_typeof(ordering_key) = 'bpchar'::regtype THEN rtrim(format('%s', ordering_key)) ELSE format('%s', ordering_key) END END, channels, tags, retain_data, deliver_at);
            END
            $$;
COMMENT ON FUNCTION ulak.publish(tenant anyelement, type text, data json, id bigint, occurred_at timestamp with time zone, ordering_key anycompatible, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) IS 'Publishes an event to a tenant''s webhooks if this transaction commits, and returns the event''s id.';
CREATE FUNCTION ulak.publish(tenant anyelement, type text, data json, id text DEFAULT NULL::text, occurred_at timestamp with time zone DEFAULT NULL::timestamp with time zone, ordering_key anycompatible DEFAULT NULL::text, channels text[] DEFAULT NULL::text[], tags text[] DEFAULT NULL::text[], retain_data interval DEFAULT NULL::interval, deliver_at timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
            BEGIN
                -- format calls a type's output function. A cast could be the caller's own code, run with the owner's rights.
                RETURN ulak.add_to_outbox(CASE WHEN num_nulls(tenant) = 0 THEN format('%s', tenant) END, type, data::text, id::text,
                    occurred_at, CASE WHEN num_nulls(ordering_key) = 0 THEN CASE WHEN pg_typeof(ordering_key) = 'bpchar'::regtype THEN rtrim(format('%s', ordering_key)) ELSE format('%s', ordering_key) END END, channels, tags, retain_data, deliver_at);
            END
            $$;
COMMENT ON FUNCTION ulak.publish(tenant anyelement, type text, data json, id text, occurred_at timestamp with time zone, ordering_key anycompatible, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) IS 'Publishes an event to a tenant''s webhooks if this transaction commits, and returns the event''s id.';
CREATE FUNCTION ulak.publish(tenant anyelement, type text, data json, id uuid, occurred_at timestamp with time zone DEFAULT NULL::timestamp with time zone, ordering_key anycompatible DEFAULT NULL::text, channels text[] DEFAULT NULL::text[], tags text[] DEFAULT NULL::text[], retain_data interval DEFAULT NULL::interval, deliver_at timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
            BEGIN
                -- format calls a type's output function. A cast could be the caller's own code, run with the owner's rights.
                RETURN ulak.add_to_outbox(CASE WHEN num_nulls(tenant) = 0 THEN format('%s', tenant) END, type, data::text, id::text,
                    occurred_at, CASE WHEN num_nulls(ordering_key) = 0 THEN CASE WHEN pg_typeof(ordering_key) = 'bpchar'::regtype THEN rtrim(format('%s', ordering_key)) ELSE format('%s', ordering_key) END END, channels, tags, retain_data, deliver_at);
            END
            $$;
COMMENT ON FUNCTION ulak.publish(tenant anyelement, type text, data json, id uuid, occurred_at timestamp with time zone, ordering_key anycompatible, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) IS 'Publishes an event to a tenant''s webhooks if this transaction commits, and returns the event''s id.';
CREATE FUNCTION ulak.publish(tenant anyelement, type ulak.event_type, data jsonb, id bigint, occurred_at timestamp with time zone DEFAULT NULL::timestamp with time zone, ordering_key anycompatible DEFAULT NULL::text, channels text[] DEFAULT NULL::text[], tags text[] DEFAULT NULL::text[], retain_data interval DEFAULT NULL::interval, deliver_at timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
            BEGIN
                -- format calls a type's output function. A cast could be the caller's own code, run with the owner's rights.
                RETURN ulak.add_to_outbox(CASE WHEN num_nulls(tenant) = 0 THEN format('%s', tenant) END, type, data::text, id::text,
                    occurred_at, CASE WHEN num_nulls(ordering_key) = 0 THEN CASE WHEN pg_typeof(ordering_key) = 'bpchar'::regtype THEN rtrim(format('%s', ordering_key)) ELSE format('%s', ordering_key) END END, channels, tags, retain_data, deliver_at);
            END
            $$;
COMMENT ON FUNCTION ulak.publish(tenant anyelement, type ulak.event_type, data jsonb, id bigint, occurred_at timestamp with time zone, ordering_key anycompatible, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) IS 'Publishes an event to a tenant''s webhooks if this transaction commits, and returns the event''s id.';
CREATE FUNCTION ulak.publish(tenant anyelement, type ulak.event_type, data jsonb, id text DEFAULT NULL::text, occurred_at timestamp with time zone DEFAULT NULL::timestamp with time zone, ordering_key anycompatible DEFAULT NULL::text, channels text[] DEFAULT NULL::text[], tags text[] DEFAULT NULL::text[], retain_data interval DEFAULT NULL::interval, deliver_at timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
            BEGIN
                -- format calls a type's output function. A cast could be the caller's own code, run with the owner's rights.
                RETURN ulak.add_to_outbox(CASE WHEN num_nulls(tenant) = 0 THEN format('%s', tenant) END, type, data::text, id::text,
                    occurred_at, CASE WHEN num_nulls(ordering_key) = 0 THEN CASE WHEN pg_typeof(ordering_key) = 'bpchar'::regtype THEN rtrim(format('%s', ordering_key)) ELSE format('%s', ordering_key) END END, channels, tags, retain_data, deliver_at);
            END
            $$;
COMMENT ON FUNCTION ulak.publish(tenant anyelement, type ulak.event_type, data jsonb, id text, occurred_at timestamp with time zone, ordering_key anycompatible, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) IS 'Publishes an event to a tenant''s webhooks if this transaction commits, and returns the event''s id.';
CREATE FUNCTION ulak.publish(tenant anyelement, type ulak.event_type, data jsonb, id uuid, occurred_at timestamp with time zone DEFAULT NULL::timestamp with time zone, ordering_key anycompatible DEFAULT NULL::text, channels text[] DEFAULT NULL::text[], tags text[] DEFAULT NULL::text[], retain_data interval DEFAULT NULL::interval, deliver_at timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
            BEGIN
                -- format calls a type's output function. A cast could be the caller's own code, run with the owner's rights.
                RETURN ulak.add_to_outbox(CASE WHEN num_nulls(tenant) = 0 THEN format('%s', tenant) END, type, data::text, id::text,
                    occurred_at, CASE WHEN num_nulls(ordering_key) = 0 THEN CASE WHEN pg_typeof(ordering_key) = 'bpchar'::regtype THEN rtrim(format('%s', ordering_key)) ELSE format('%s', ordering_key) END END, channels, tags, retain_data, deliver_at);
            END
            $$;
COMMENT ON FUNCTION ulak.publish(tenant anyelement, type ulak.event_type, data jsonb, id uuid, occurred_at timestamp with time zone, ordering_key anycompatible, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) IS 'Publishes an event to a tenant''s webhooks if this transaction commits, and returns the event''s id.';
CREATE FUNCTION ulak.publish(tenant text, type text, data json, id bigint, occurred_at timestamp with time zone DEFAULT NULL::timestamp with time zone, ordering_key anycompatible DEFAULT NULL::text, channels text[] DEFAULT NULL::text[], tags text[] DEFAULT NULL::text[], retain_data interval DEFAULT NULL::interval, deliver_at timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
            BEGIN
                -- format calls a type's output function. A cast could be the caller's own code, run with the owner's rights.
                RETURN ulak.add_to_outbox(CASE WHEN num_nulls(tenant) = 0 THEN format('%s', tenant) END, type, data::text, id::text,
                    occurred_at, CASE WHEN num_nulls(ordering_key) = 0 THEN CASE WHEN pg_typeof(ordering_key) = 'bpchar'::regtype THEN rtrim(format('%s', ordering_key)) ELSE format('%s', ordering_key) END END, channels, tags, retain_data, deliver_at);
            END
            $$;
COMMENT ON FUNCTION ulak.publish(tenant text, type text, data json, id bigint, occurred_at timestamp with time zone, ordering_key anycompatible, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) IS 'Publishes an event to a tenant''s webhooks if this transaction commits, and returns the event''s id.';
CREATE FUNCTION ulak.publish(tenant text, type text, data json, id text DEFAULT NULL::text, occurred_at timestamp with time zone DEFAULT NULL::timestamp with time zone, ordering_key anycompatible DEFAULT NULL::text, channels text[] DEFAULT NULL::text[], tags text[] DEFAULT NULL::text[], retain_data interval DEFAULT NULL::interval, deliver_at timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
            BEGIN
                -- format calls a type's output function. A cast could be the caller's own code, run with the owner's rights.
                RETURN ulak.add_to_outbox(CASE WHEN num_nulls(tenant) = 0 THEN format('%s', tenant) END, type, data::text, id::text,
                    occurred_at, CASE WHEN num_nulls(ordering_key) = 0 THEN CASE WHEN pg_typeof(ordering_key) = 'bpchar'::regtype THEN rtrim(format('%s', ordering_key)) ELSE format('%s', ordering_key) END END, channels, tags, retain_data, deliver_at);
            END
            $$;
COMMENT ON FUNCTION ulak.publish(tenant text, type text, data json, id text, occurred_at timestamp with time zone, ordering_key anycompatible, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) IS 'Publishes an event to a tenant''s webhooks if this transaction commits, and returns the event''s id.';
CREATE FUNCTION ulak.publish(tenant text, type text, data json, id uuid, occurred_at timestamp with time zone DEFAULT NULL::timestamp with time zone, ordering_key anycompatible DEFAULT NULL::text, channels text[] DEFAULT NULL::text[], tags text[] DEFAULT NULL::text[], retain_data interval DEFAULT NULL::interval, deliver_at timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
            BEGIN
                -- format calls a type's output function. A cast could be the caller's own code, run with the owner's rights.
                RETURN ulak.add_to_outbox(CASE WHEN num_nulls(tenant) = 0 THEN format('%s', tenant) END, type, data::text, id::text,
                    occurred_at, CASE WHEN num_nulls(ordering_key) = 0 THEN CASE WHEN pg_typeof(ordering_key) = 'bpchar'::regtype THEN rtrim(format('%s', ordering_key)) ELSE format('%s', ordering_key) END END, channels, tags, retain_data, deliver_at);
            END
            $$;
COMMENT ON FUNCTION ulak.publish(tenant text, type text, data json, id uuid, occurred_at timestamp with time zone, ordering_key anycompatible, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) IS 'Publishes an event to a tenant''s webhooks if this transaction commits, and returns the event''s id.';
CREATE FUNCTION ulak.publish(tenant text, type ulak.event_type, data jsonb, id bigint, occurred_at timestamp with time zone DEFAULT NULL::timestamp with time zone, ordering_key anycompatible DEFAULT NULL::text, channels text[] DEFAULT NULL::text[], tags text[] DEFAULT NULL::text[], retain_data interval DEFAULT NULL::interval, deliver_at timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
            BEGIN
                -- format calls a type's output function. A cast could be the caller's own code, run with the owner's rights.
                RETURN ulak.add_to_outbox(CASE WHEN num_nulls(tenant) = 0 THEN format('%s', tenant) END, type, data::text, id::text,
                    occurred_at, CASE WHEN num_nulls(ordering_key) = 0 THEN CASE WHEN pg_typeof(ordering_key) = 'bpchar'::regtype THEN rtrim(format('%s', ordering_key)) ELSE format('%s', ordering_key) END END, channels, tags, retain_data, deliver_at);
            END
            $$;
COMMENT ON FUNCTION ulak.publish(tenant text, type ulak.event_type, data jsonb, id bigint, occurred_at timestamp with time zone, ordering_key anycompatible, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) IS 'Publishes an event to a tenant''s webhooks if this transaction commits, and returns the event''s id.';
CREATE FUNCTION ulak.publish(tenant text, type ulak.event_type, data jsonb, id text DEFAULT NULL::text, occurred_at timestamp with time zone DEFAULT NULL::timestamp with time zone, ordering_key anycompatible DEFAULT NULL::text, channels text[] DEFAULT NULL::text[], tags text[] DEFAULT NULL::text[], retain_data interval DEFAULT NULL::interval, deliver_at timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
            BEGIN
                -- format calls a type's output function. A cast could be the caller's own code, run with the owner's rights.
                RETURN ulak.add_to_outbox(CASE WHEN num_nulls(tenant) = 0 THEN format('%s', tenant) END, type, data::text, id::text,
                    occurred_at, CASE WHEN num_nulls(ordering_key) = 0 THEN CASE WHEN pg_typeof(ordering_key) = 'bpchar'::regtype THEN rtrim(format('%s', ordering_key)) ELSE format('%s', ordering_key) END END, channels, tags, retain_data, deliver_at);
            END
            $$;
COMMENT ON FUNCTION ulak.publish(tenant text, type ulak.event_type, data jsonb, id text, occurred_at timestamp with time zone, ordering_key anycompatible, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) IS 'Publishes an event to a tenant''s webhooks if this transaction commits, and returns the event''s id.';
CREATE FUNCTION ulak.publish(tenant text, type ulak.event_type, data jsonb, id uuid, occurred_at timestamp with time zone DEFAULT NULL::timestamp with time zone, ordering_key anycompatible DEFAULT NULL::text, channels text[] DEFAULT NULL::text[], tags text[] DEFAULT NULL::text[], retain_data interval DEFAULT NULL::interval, deliver_at timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
            BEGIN
                -- format calls a type's output function. A cast could be the caller's own code, run with the owner's rights.
                RETURN ulak.add_to_outbox(CASE WHEN num_nulls(tenant) = 0 THEN format('%s', tenant) END, type, data::text, id::text,
                    occurred_at, CASE WHEN num_nulls(ordering_key) = 0 THEN CASE WHEN pg_typeof(ordering_key) = 'bpchar'::regtype THEN rtrim(format('%s', ordering_key)) ELSE format('%s', ordering_key) END END, channels, tags, retain_data, deliver_at);
            END
            $$;
COMMENT ON FUNCTION ulak.publish(tenant text, type ulak.event_type, data jsonb, id uuid, occurred_at timestamp with time zone, ordering_key anycompatible, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) IS 'Publishes an event to a tenant''s webhooks if this transaction commits, and returns the event''s id.';
CREATE FUNCTION ulak.publish_format_1(tenant text, type text, data json, id text DEFAULT NULL::text, occurred_at timestamp with time zone DEFAULT NULL::timestamp with time zone, ordering_key text DEFAULT NULL::text, channels text[] DEFAULT NULL::text[], tags text[] DEFAULT NULL::text[]) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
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
COMMENT ON FUNCTION ulak.publish_format_1(tenant text, type text, data json, id text, occurred_at timestamp with time zone, ordering_key text, channels text[], tags text[]) IS 'Publishes an event to a tenant''s webhooks if this transaction commits, and returns the event''s id.';
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE ulak.answers (
    id bytea NOT NULL,
    expires_at bigint NOT NULL,
    answer bytea
);
CREATE TABLE ulak.api_keys (
    key bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    hash bytea NOT NULL,
    prefix text NOT NULL,
    permissions text NOT NULL,
    endpoint_id text DEFAULT ''::text NOT NULL,
    tenant_id text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    expires_at bigint DEFAULT 0 NOT NULL,
    last_used_at bigint DEFAULT 0 NOT NULL
);
CREATE TABLE ulak.attempts (
    pos bigint NOT NULL,
    endpoint bigint NOT NULL,
    started_at bigint NOT NULL,
    duration bigint NOT NULL,
    manual boolean DEFAULT false NOT NULL,
    status_code bigint NOT NULL,
    failure text DEFAULT ''::text NOT NULL,
    error text DEFAULT ''::text NOT NULL,
    url text NOT NULL,
    response bytea,
    url_changed boolean DEFAULT false NOT NULL,
    batch_size bigint DEFAULT 0 NOT NULL
)
WITH (vacuum_truncate=off, autovacuum_vacuum_scale_factor='0.02');
CREATE TABLE ulak.audit (
    at bigint NOT NULL,
    key bigint NOT NULL,
    tenant bigint NOT NULL,
    tenant_id text NOT NULL COLLATE pg_catalog."C",
    operator_only boolean NOT NULL,
    actor text NOT NULL,
    via text NOT NULL,
    by_operator boolean NOT NULL,
    action text NOT NULL,
    target text NOT NULL,
    endpoint_id text NOT NULL,
    changes text NOT NULL
);
CREATE TABLE ulak.blocked_prefixes (
    prefix text NOT NULL,
    used boolean NOT NULL
);
CREATE TABLE ulak.bookmarks (
    name text NOT NULL COLLATE pg_catalog."C",
    epoch bigint NOT NULL,
    sequence bigint NOT NULL
);
CREATE TABLE ulak.compatibility (
    format bigint NOT NULL,
    oldest_format bigint NOT NULL,
    oldest_release text NOT NULL
);
CREATE TABLE ulak.confirmations (
    id text NOT NULL COLLATE pg_catalog."C",
    mailbox bytea NOT NULL,
    sent_at bigint NOT NULL
);
CREATE TABLE ulak.console_sessions (
    id text NOT NULL COLLATE pg_catalog."C",
    hash bytea NOT NULL,
    maker text NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE ulak.contacts (
    id text NOT NULL COLLATE pg_catalog."C",
    tenant bigint NOT NULL,
    email text NOT NULL COLLATE pg_catalog."C",
    language text NOT NULL,
    token text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    confirmed_at bigint NOT NULL
);
CREATE TABLE ulak.endpoints (
    key bigint NOT NULL,
    tenant bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    status text DEFAULT 'active'::text NOT NULL COLLATE pg_catalog."C",
    status_reason text DEFAULT ''::text NOT NULL,
    status_since bigint DEFAULT 0 NOT NULL,
    stopped_at bigint DEFAULT 0 NOT NULL,
    created_at bigint NOT NULL,
    updated_at bigint DEFAULT 0 NOT NULL,
    deleted_at bigint DEFAULT 0 NOT NULL,
    reset_at bigint DEFAULT 0 NOT NULL,
    consecutive_failures bigint DEFAULT 0 NOT NULL,
    failing_since bigint DEFAULT 0 NOT NULL,
    sole_failure bigint DEFAULT 0 NOT NULL,
    held_until bigint DEFAULT 0 NOT NULL,
    paced_to bigint DEFAULT 0 NOT NULL,
    probe_wait bigint DEFAULT 0 NOT NULL,
    probe_at bigint DEFAULT 0 NOT NULL,
    url text DEFAULT ''::text NOT NULL,
    uid text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    sealing_key text DEFAULT ''::text NOT NULL,
    credentials bytea,
    opened_at bigint DEFAULT 0 NOT NULL,
    down_since bigint DEFAULT 0 NOT NULL,
    probe_asks bigint DEFAULT 0 NOT NULL,
    forwarded_at bigint DEFAULT 0 NOT NULL,
    forward_due bigint DEFAULT 0 NOT NULL,
    forward_pos bigint DEFAULT 0 NOT NULL,
    last_failure text DEFAULT ''::text NOT NULL,
    last_status bigint DEFAULT 0 NOT NULL,
    announced boolean DEFAULT false NOT NULL,
    news_at bigint DEFAULT 0 NOT NULL,
    recovered_at bigint DEFAULT 0 NOT NULL,
    failed_for bigint DEFAULT 0 NOT NULL,
    dead_letters_since bigint DEFAULT 0 NOT NULL,
    told text DEFAULT ''::text NOT NULL,
    kind text DEFAULT 'push'::text NOT NULL,
    settings text DEFAULT ''::text NOT NULL
);
CREATE TABLE ulak.erasures (
    tenant bigint NOT NULL,
    tag text NOT NULL COLLATE pg_catalog."C",
    after_pos bigint NOT NULL,
    last_pos bigint NOT NULL
);
CREATE TABLE ulak.event_tags (
    pos bigint NOT NULL,
    tenant bigint NOT NULL,
    tag text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C"
)
WITH (vacuum_truncate=off, autovacuum_vacuum_scale_factor='0.02');
ALTER TABLE ONLY ulak.event_tags ALTER COLUMN tenant SET STATISTICS 0;
ALTER TABLE ONLY ulak.event_tags ALTER COLUMN tag SET STATISTICS 0;
ALTER TABLE ONLY ulak.event_tags ALTER COLUMN type SET STATISTICS 0;
CREATE TABLE ulak.event_types (
    key bigint NOT NULL,
    name text NOT NULL,
    description text NOT NULL,
    example bytea,
    schema bytea,
    versions bytea,
    enforce boolean DEFAULT false NOT NULL,
    deprecated boolean DEFAULT false NOT NULL,
    archived boolean DEFAULT false NOT NULL,
    feature text DEFAULT ''::text NOT NULL,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    group_name text DEFAULT ''::text NOT NULL,
    tags text DEFAULT ''::text NOT NULL
);
CREATE TABLE ulak.events (
    pos bigint NOT NULL,
    tenant bigint NOT NULL,
    sequence bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    occurred_at bigint NOT NULL,
    delivery_count bigint NOT NULL,
    ordering_key text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    channels text DEFAULT ''::text NOT NULL,
    tags text DEFAULT ''::text NOT NULL,
    endpoint_ids text DEFAULT ''::text NOT NULL,
    skipped text DEFAULT ''::text NOT NULL,
    blocked_by text DEFAULT ''::text NOT NULL,
    alias text DEFAULT ''::text NOT NULL,
    raw boolean DEFAULT false NOT NULL,
    trace text DEFAULT ''::text NOT NULL,
    fingerprint bytea,
    data bytea,
    accepted_at bigint DEFAULT 0 NOT NULL,
    retain_data bigint DEFAULT 0 NOT NULL,
    content_type text DEFAULT ''::text NOT NULL,
    deliver_at bigint DEFAULT 0 NOT NULL,
    first_pos bigint DEFAULT 0 NOT NULL,
    scheduled_at bigint DEFAULT 0 NOT NULL,
    expanded_size bigint DEFAULT 0 NOT NULL,
    compressed bytea
)
WITH (vacuum_truncate=off, autovacuum_vacuum_scale_factor='0.02');
ALTER TABLE ONLY ulak.events ALTER COLUMN tenant SET STATISTICS 0;
ALTER TABLE ONLY ulak.events ALTER COLUMN type SET STATISTICS 0;
ALTER TABLE ONLY ulak.events ALTER COLUMN data SET STORAGE EXTERNAL;
ALTER TABLE ONLY ulak.events ALTER COLUMN compressed SET STORAGE EXTERNAL;
CREATE TABLE ulak.hand_outs (
    endpoint bigint NOT NULL,
    pos bigint NOT NULL,
    started_at bigint NOT NULL,
    expires_at bigint NOT NULL,
    manual boolean NOT NULL,
    final_try bigint NOT NULL
)
WITH (vacuum_truncate=off, autovacuum_vacuum_scale_factor='0.02');
CREATE TABLE ulak.idempotency_keys (
    pos bigint NOT NULL,
    tenant bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    fingerprint bytea NOT NULL,
    event_id text NOT NULL,
    delivery_count bigint NOT NULL,
    blocked_by text NOT NULL,
    accepted_at bigint DEFAULT 0 NOT NULL
)
WITH (vacuum_truncate=off, autovacuum_vacuum_scale_factor='0.02');
CREATE TABLE ulak.lanes (
    endpoint bigint NOT NULL,
    tenant_id text NOT NULL COLLATE pg_catalog."C",
    owner bigint NOT NULL,
    due_at bigint NOT NULL,
    fresh_after bigint NOT NULL,
    revision bigint DEFAULT 0 NOT NULL
)
WITH (vacuum_truncate=off);
CREATE TABLE ulak.mail (
    key bigint NOT NULL,
    tenant bigint NOT NULL,
    contact text NOT NULL,
    queued_at bigint NOT NULL,
    due_at bigint NOT NULL,
    news text NOT NULL
);
CREATE TABLE ulak.manual_retries (
    endpoint bigint NOT NULL,
    key bigint NOT NULL,
    pos bigint NOT NULL,
    requested_at bigint NOT NULL
);
CREATE TABLE ulak.migrations (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);
ALTER TABLE ulak.migrations ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME ulak.migrations_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE ulak.nodes (
    id bigint NOT NULL,
    sealing_key text DEFAULT ''::text NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    draining boolean DEFAULT false NOT NULL,
    format bigint NOT NULL
)
WITH (vacuum_truncate=off);
CREATE TABLE ulak.notices (
    key bigint NOT NULL,
    endpoint bigint NOT NULL,
    type text NOT NULL,
    gathering boolean NOT NULL,
    noted_at bigint NOT NULL,
    data text NOT NULL
);
CREATE TABLE ulak.outbox (
    "position" bigint NOT NULL,
    xid xid8 DEFAULT pg_current_xact_id() NOT NULL,
    published_at timestamp with time zone NOT NULL,
    tenant text NOT NULL,
    type text NOT NULL,
    data text NOT NULL,
    id text NOT NULL,
    occurred_at timestamp with time zone,
    ordering_key text,
    channels text[],
    tags text[],
    retain_data interval,
    deliver_at timestamp with time zone
);
CREATE TABLE ulak.outbox_format (
    format integer NOT NULL,
    oldest_format integer NOT NULL
);
CREATE TABLE ulak.outbox_lease (
    only_row boolean NOT NULL,
    holder text NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    CONSTRAINT outbox_lease_only_row_check CHECK (only_row)
);
ALTER TABLE ulak.outbox ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME ulak.outbox_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE ulak.outbox_set_aside (
    row_id uuid NOT NULL,
    set_aside_at timestamp with time zone DEFAULT now() NOT NULL,
    code text NOT NULL,
    reason text NOT NULL,
    published_at timestamp with time zone NOT NULL,
    tenant text NOT NULL,
    type text NOT NULL,
    data text NOT NULL,
    id text NOT NULL,
    occurred_at timestamp with time zone,
    ordering_key text,
    channels text[],
    tags text[],
    retain_data interval,
    deliver_at timestamp with time zone
);
CREATE TABLE ulak.outcomes (
    pos bigint NOT NULL,
    endpoint bigint NOT NULL,
    status text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL,
    ended_at bigint NOT NULL
)
WITH (vacuum_truncate=off, autovacuum_vacuum_scale_factor='0.02');
ALTER TABLE ONLY ulak.outcomes ALTER COLUMN endpoint SET STATISTICS 0;
CREATE TABLE ulak.portal_links (
    id text NOT NULL COLLATE pg_catalog."C",
    hash bytea NOT NULL,
    tenant bigint NOT NULL,
    user_name text NOT NULL,
    return_url text NOT NULL,
    read_only boolean NOT NULL,
    no_sends boolean DEFAULT false NOT NULL,
    opens_api boolean NOT NULL,
    feature_flags text NOT NULL,
    maker text NOT NULL,
    session_id text NOT NULL COLLATE pg_catalog."C",
    expires_at bigint NOT NULL,
    revoked boolean DEFAULT false NOT NULL
);
CREATE TABLE ulak.queue (
    endpoint bigint NOT NULL,
    pos bigint NOT NULL,
    due_at bigint DEFAULT 0 NOT NULL,
    tries bigint DEFAULT 0 NOT NULL,
    started_at bigint DEFAULT 0 NOT NULL,
    ordering_key text COLLATE pg_catalog."C",
    planned_at bigint DEFAULT 0 NOT NULL,
    replay bigint
)
WITH (vacuum_truncate=off, autovacuum_vacuum_scale_factor='0.02');
CREATE TABLE ulak.replay_parts (
    replay bigint NOT NULL,
    endpoint bigint NOT NULL,
    first_pos bigint NOT NULL,
    after_pos bigint NOT NULL,
    counted_pos bigint NOT NULL,
    total bigint NOT NULL,
    done bigint NOT NULL,
    overlap_since bigint NOT NULL,
    woken boolean NOT NULL
);
CREATE TABLE ulak.replayed (
    pos bigint NOT NULL,
    endpoint bigint NOT NULL,
    replay bigint NOT NULL,
    asked_at bigint NOT NULL,
    earlier text NOT NULL
);
CREATE TABLE ulak.replays (
    key bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    tenant bigint NOT NULL,
    endpoint bigint NOT NULL,
    endpoint_id text NOT NULL,
    which text NOT NULL,
    since bigint NOT NULL,
    until bigint NOT NULL,
    status text NOT NULL COLLATE pg_catalog."C",
    total bigint NOT NULL,
    done bigint NOT NULL,
    last_pos bigint NOT NULL,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    selection text DEFAULT ''::text NOT NULL,
    endpoint_count bigint DEFAULT 1 NOT NULL,
    overlap_since bigint DEFAULT 0 NOT NULL,
    listed_to bigint DEFAULT 0 NOT NULL,
    undoing boolean DEFAULT false NOT NULL
);
CREATE TABLE ulak.retained (
    pos bigint NOT NULL,
    tenant bigint NOT NULL,
    due_at bigint NOT NULL
)
WITH (vacuum_truncate=off, autovacuum_vacuum_scale_factor='0.02');
CREATE TABLE ulak.scheduled_deliveries (
    pos bigint NOT NULL,
    endpoint bigint NOT NULL,
    due_at bigint NOT NULL
)
WITH (vacuum_truncate=off, autovacuum_vacuum_scale_factor='0.02');
CREATE TABLE ulak.scheduled_events (
    pos bigint NOT NULL,
    tenant bigint NOT NULL,
    due_at bigint NOT NULL
)
WITH (vacuum_truncate=off, autovacuum_vacuum_scale_factor='0.02');
CREATE TABLE ulak.sealing_keys (
    id text NOT NULL
);
CREATE TABLE ulak.set_aside (
    id text NOT NULL COLLATE pg_catalog."C",
    source text NOT NULL,
    tenant_id text NOT NULL COLLATE pg_catalog."C",
    event_id text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    tags text NOT NULL,
    code text NOT NULL,
    reason text NOT NULL,
    published_at bigint NOT NULL,
    set_aside_at bigint NOT NULL,
    erase_at bigint NOT NULL,
    message bytea
);
CREATE TABLE ulak.statistics (
    endpoint bigint NOT NULL,
    span bigint NOT NULL,
    start bigint NOT NULL,
    successes bigint NOT NULL,
    failures bigint NOT NULL,
    responses bigint NOT NULL,
    response_time bigint NOT NULL,
    slowest_response bigint NOT NULL
)
WITH (vacuum_truncate=off, fillfactor='80');
CREATE TABLE ulak.tenants (
    key bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    version bigint NOT NULL,
    name text DEFAULT ''::text NOT NULL,
    max_endpoints bigint,
    publish_rate bigint,
    uid text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    metadata text DEFAULT ''::text NOT NULL,
    throttle_rate bigint DEFAULT 0 NOT NULL,
    updated_at bigint DEFAULT 0 NOT NULL,
    pos_floor bigint DEFAULT 0 NOT NULL,
    manual_since bigint DEFAULT 0 NOT NULL,
    manual_sends bigint DEFAULT 0 NOT NULL,
    created_at bigint NOT NULL,
    deleted_at bigint DEFAULT 0 NOT NULL,
    next_due_at bigint DEFAULT 0 NOT NULL,
    external_id text DEFAULT ''::text NOT NULL,
    fan_out_from bigint DEFAULT 0 NOT NULL
);
INSERT INTO ulak.api_keys VALUES (4356587362237754687, '01a2cace-21b7-71af-be4e-a5362eb0b96a', 'poller', '\x1bbc75dbe8fa6d7228a127ac021742c504c8693ba8d8210f4456457a59fdccfb', 'ulak_iLcYsF', '["webhooks:poll"]', 'pull', 'acme', 1798698836408249, 0, 0);
INSERT INTO ulak.api_keys VALUES (1548737456984675855, '01a2cace-2363-74a9-951c-f2eeae8ebafa', '', '\xdd2f9076376244ea92354e5390068522bfdbb16cdb9f7ba791f2c3d0e8495ff8', 'ulak_s7Uzto', '["webhooks:read"]', '', 'acme', 1798698836835885, 0, 0);
INSERT INTO ulak.api_keys VALUES (373361387122418901, '01a2cace-2293-76f7-8f8f-44aff8ddbccb', '', '\x9aa21bf9c81dee1f397ed35a912fcd23349b173151b45d78feb7afb2b801d155', 'ulak_B2nTwE', '["webhooks:manage"]', '', 'acme', 1798698836627823, 0, 1798698836629748);
INSERT INTO ulak.attempts VALUES (1798698836448606, 55143578360856733, 1798698836454037, 597, false, 200, '', '', 'http://receiver.invalid/rich', NULL, false, 0);
INSERT INTO ulak.attempts VALUES (1798698836463952, 1046331670473135085, 1798698836469209, 139, false, 500, 'status', 'the receiver answered 500 Internal Server Error', 'http://receiver.invalid/dead', '\x6e6f74206e6f770a', false, 0);
INSERT INTO ulak.attempts VALUES (1798698836473766, 2400787632699521589, 1798698836476487, 125, false, 500, 'status', 'the receiver answered 500 Internal Server Error', 'http://receiver.invalid/retrying', '\x6e6f74206e6f770a', false, 0);
INSERT INTO ulak.attempts VALUES (1798698836502656, 1630894241556753059, 1798698836507590, 126, false, 200, '', '', 'http://receiver.invalid/replayed', NULL, false, 0);
INSERT INTO ulak.attempts VALUES (1798698836502656, 1630894241556753059, 1798698836529789, 256, false, 200, '', '', 'http://receiver.invalid/replayed', NULL, false, 0);
INSERT INTO ulak.audit VALUES (1798698835620644, 326394054418134786, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'tenant.created', 'acme', '', '[{"field":"maxEndpoints","new":50},{"field":"name","new":"Acme Ş."},{"field":"publishRate","new":1000}]');
INSERT INTO ulak.audit VALUES (1798698835658361, 1658314514973104239, 0, '', true, 'admin', 'api', true, 'event_type.created', 'order.paid', '', '[{"field":"deprecated","new":true},{"field":"description","new":"Paid"},{"field":"enforce","new":true},{"field":"example","redacted":true},{"field":"schema","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836322773, 2562020335731542621, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.created', '2people', '2people', '[{"field":"events","new":["order.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"2people"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836328163, 3575736882714296961, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'cloudevents', 'cloudevents', '[{"field":"events","new":["order.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"cloudevents"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836330700, 1841977137737150414, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'github', 'github', '[{"field":"events","new":["order.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"github"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836333264, 4487425232844671387, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'hummytummy', 'hummytummy', '[{"field":"events","new":["order.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"hummytummy"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836335825, 4011559890726434266, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'simple', 'simple', '[{"field":"events","new":["order.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"simple"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836338113, 462824103271373395, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'standard', 'standard', '[{"field":"events","new":["order.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"standard"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836344337, 3806308145210252767, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'standard-ed25519', 'standard-ed25519', '[{"field":"events","new":["order.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"standard-ed25519"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836346711, 1412569737150280307, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'stripe', 'stripe', '[{"field":"events","new":["order.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"stripe"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836348721, 627119651302993249, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'svix', 'svix', '[{"field":"events","new":["order.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"svix"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836350586, 2317626838898705899, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'svix-ed25519', 'svix-ed25519', '[{"field":"events","new":["order.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"svix-ed25519"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836353189, 4034241489652275738, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'timestamped', 'timestamped', '[{"field":"events","new":["order.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"timestamped"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836355563, 1937310302498943395, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'rich', 'rich', '[{"field":"alsoSecret","redacted":true},{"field":"alsoSignWith","new":"github"},{"field":"channels","new":["eu"]},{"field":"concurrency","new":3},{"field":"description","new":"It''s \"rich\""},{"field":"events","new":["invoice.*"]},{"field":"filter","new":"data.total > 1.0"},{"field":"headers","new":["X-Token"],"redacted":true},{"field":"kind","new":"push"},{"field":"ordered","new":true},{"field":"profile","new":"standard"},{"field":"rateLimit","new":99.5},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"timeout","new":"20s"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836357771, 3697571391384790443, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'secret.changed', 'standard', 'standard', '[{"field":"previousSecrets","redacted":true},{"field":"secret","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836364916, 3304307882254153848, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.created', '01a2cace-218b-7a42-9fe1-3f98f753e92d', '01a2cace-218b-7a42-9fe1-3f98f753e92d', '[{"field":"events","new":["never.sent"]},{"field":"kind","new":"push"},{"field":"oauth2","redacted":true},{"field":"profile","new":"standard"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"tls","redacted":true},{"field":"url","new":"https://erp.example/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836368632, 907014353223327687, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'outbox', 'outbox', '[{"field":"events","new":["refund.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"github"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836371927, 703809385492097054, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'dead', 'dead', '[{"field":"events","new":["dead.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"standard"},{"field":"retry","new":{"maxAttempts":1}},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836374522, 604122190698926361, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'retrying', 'retrying', '[{"field":"events","new":["retrying.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"standard"},{"field":"retry","new":{"schedule":["1d"],"maxAttempts":3}},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836376874, 3104905114411052088, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'disabled', 'disabled', '[{"field":"events","new":["never.sent"]},{"field":"kind","new":"push"},{"field":"profile","new":"standard"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836378982, 2188609515161545023, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.updated', 'disabled', 'disabled', '[{"field":"status","old":"active","new":"disabled"},{"field":"statusReason","new":"manual"}]');
INSERT INTO ulak.audit VALUES (1798698836382770, 4020488297818111624, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'paused', 'paused', '[{"field":"events","new":["invoice.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"standard"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836388444, 4126377708382028415, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.updated', 'paused', 'paused', '[{"field":"status","old":"active","new":"paused"},{"field":"statusReason","new":"manual"}]');
INSERT INTO ulak.audit VALUES (1798698836396819, 1405278566308726977, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'deleted', 'deleted', '[{"field":"events","new":["invoice.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"standard"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836402040, 4095480703978966126, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.updated', 'deleted', 'deleted', '[{"field":"status","old":"active","new":"paused"},{"field":"statusReason","new":"manual"}]');
INSERT INTO ulak.audit VALUES (1798698836405743, 1933288857664783485, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'pull', 'pull', '[{"field":"events","new":["pull.*"]},{"field":"kind","new":"pull"},{"field":"profile","new":"standard"},{"field":"secret","redacted":true},{"field":"status","new":"active"}]');
INSERT INTO ulak.audit VALUES (1798698836408249, 1015399650522703097, 2566189514375857900, 'acme', true, 'admin', 'api', true, 'key.created', '01a2cace-21b7-71af-be4e-a5362eb0b96a', '', '[{"field":"endpointId","new":"pull"},{"field":"name","new":"poller"},{"field":"permissions","new":["webhooks:poll"]}]');
INSERT INTO ulak.audit VALUES (1798698836409995, 2142898204841904557, 2589514166389051475, 'globex', false, 'admin', 'svix', true, 'tenant.created', 'globex', '', '[{"field":"metadata.plan","new":"gold"},{"field":"name","new":"Globex"},{"field":"uid","new":"globex"}]');
INSERT INTO ulak.audit VALUES (1798698836413492, 2192579556065353383, 2589514166389051475, 'globex', false, 'admin', 'svix', true, 'endpoint.created', '01a2cace-21bc-7ef3-af8a-8196f11863ca', '01a2cace-21bc-7ef3-af8a-8196f11863ca', '[{"field":"events","new":["*"]},{"field":"kind","new":"push"},{"field":"metadata.a","new":"b"},{"field":"profile","new":"svix"},{"field":"readable","new":true},{"field":"secret","redacted":true},{"field":"status","new":"disabled"},{"field":"statusReason","new":"manual"},{"field":"uid","new":"main"},{"field":"url","new":"https://globex.example/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836438515, 3965376360439203013, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'scripted', 'scripted', '[{"field":"events","new":["shaped.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"standard"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"transformation.code","redacted":true},{"field":"transformation.enabled","new":true},{"field":"transformation.setBy","new":"operator"},{"field":"transformation.variables","new":["GREETING"],"redacted":true},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836441026, 2648645652896702264, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'batched', 'batched', '[{"field":"batch","new":{"maxEvents":10,"maxWait":"1s","maxBytes":1048576}},{"field":"events","new":["shaped.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"standard"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"successStatuses","new":[302]},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836443123, 4477388846536498488, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'bucket', 'bucket', '[{"field":"config.bucket","new":"events"},{"field":"config.endpoint","new":"http://127.0.0.1:1"},{"field":"config.region","new":"auto"},{"field":"credentials","redacted":true},{"field":"events","new":["never.sent"]},{"field":"kind","new":"s3"},{"field":"profile","new":"standard"},{"field":"secret","redacted":true},{"field":"status","new":"active"}]');
INSERT INTO ulak.audit VALUES (1798698836444938, 467969903779669806, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'contact.created', '01a2cace-21dd-77e4-9773-8d8a9f316efc', '', '[{"field":"confirmed","new":true},{"field":"email","redacted":true},{"field":"language","new":"tr"}]');
INSERT INTO ulak.audit VALUES (1798698836484038, 2401549691141537197, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.deleted', 'deleted', 'deleted', '[{"field":"events","old":["invoice.*"]},{"field":"kind","old":"push"},{"field":"profile","old":"standard"},{"field":"secret","redacted":true},{"field":"status","old":"paused"},{"field":"statusReason","old":"manual"},{"field":"url","old":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836493111, 1800133199230381631, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'event.erased', '01a2cace-220b-7d23-b12c-f452370b4553', '', '[]');
INSERT INTO ulak.audit VALUES (1798698836500587, 1142953370346934409, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'replayed', 'replayed', '[{"field":"events","new":["replayed.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"standard"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798698836518778, 3433176580694522099, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'replay.started', '01a2cace-2222-714e-9aa1-f31dc1ad43e3', 'replayed', '[{"field":"since","new":"2000-01-01T00:00:00Z"},{"field":"total","new":1},{"field":"which","new":"all"}]');
INSERT INTO ulak.audit VALUES (1798698836627823, 3063382225411985830, 2566189514375857900, 'acme', true, 'admin', 'api', true, 'key.created', '01a2cace-2293-76f7-8f8f-44aff8ddbccb', '', '[{"field":"permissions","new":["webhooks:manage"]}]');
INSERT INTO ulak.audit VALUES (1798698836630333, 3948395193412905602, 2566189514375857900, 'acme', false, 'key:01a2cace-2293-76f7-8f8f-44aff8ddbccb', 'api', false, 'contact.created', '01a2cace-2296-7dc9-8d5c-a7e58528580f', '', '[{"field":"email","redacted":true},{"field":"language","new":"en"}]');
INSERT INTO ulak.audit VALUES (1798698836649644, 1644276515158208760, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'delivery.retried', '01a2cace-21e0-725e-b60f-caf0d207482b', 'rich', '[{"field":"eventId","new":"rich"},{"field":"eventType","new":"invoice.sent"}]');
INSERT INTO ulak.audit VALUES (1798698836659741, 3327505397634870096, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'replay.started', '01a2cace-22af-7c0a-a0db-8cb78a20e39d', 'dead', '[{"field":"since","new":"2000-01-01T00:00:00Z"},{"field":"total","new":1},{"field":"which","new":"failed"}]');
INSERT INTO ulak.audit VALUES (1798698836663824, 3695721739150134352, 507930010904737687, 'ulak:operator', false, 'admin', 'api', true, 'endpoint.created', '01a2cace-22b7-767e-93b0-909ec2f9c474', '01a2cace-22b7-767e-93b0-909ec2f9c474', '[{"field":"events","new":["*"]},{"field":"kind","new":"pull"},{"field":"profile","new":"standard"},{"field":"secret","redacted":true},{"field":"status","new":"active"}]');
INSERT INTO ulak.audit VALUES (1798698836667014, 2517301895922543962, 2566189514375857900, 'acme', false, 'admin', 'api', true, 'endpoint.updated', 'paused', 'paused', '[{"field":"status","old":"paused","new":"disabled"}]');
INSERT INTO ulak.audit VALUES (1798698836671212, 1514449200131848689, 2472553804572465449, 'leaving', false, 'admin', 'api', true, 'tenant.created', 'leaving', '', '[]');
INSERT INTO ulak.audit VALUES (1798698836672648, 4393793703693063050, 0, 'leaving', true, 'admin', 'api', true, 'tenant.deleted', 'leaving', '', '[]');
INSERT INTO ulak.audit VALUES (1798698836835885, 1390558178426494435, 2566189514375857900, 'acme', true, 'admin', 'api', true, 'key.created', '01a2cace-2363-74a9-951c-f2eeae8ebafa', '', '[{"field":"permissions","new":["webhooks:read"]}]');
INSERT INTO ulak.audit VALUES (1798698836880556, 333871163892149654, 2589514166389051475, 'globex', true, 'admin', 'svix', true, 'secret.read', '01a2cace-21bc-7ef3-af8a-8196f11863ca', '01a2cace-21bc-7ef3-af8a-8196f11863ca', '[]');
INSERT INTO ulak.blocked_prefixes VALUES ('auth.', true);
INSERT INTO ulak.bookmarks VALUES ('nats EVENTS ulak ', 1798698835659693, 1);
INSERT INTO ulak.compatibility VALUES (2, 2, '0.2.0');
INSERT INTO ulak.confirmations VALUES ('01a2cace-2297-76a0-a130-1df224dbfe95', '\xca12da5ebc2f75d6005a9b2c53af295d576a2944f283910aa1a9378869c649ba', 1798698836630333);
INSERT INTO ulak.contacts VALUES ('01a2cace-21dd-77e4-9773-8d8a9f316efc', 2566189514375857900, 'ops@acme.example', 'tr', '46SITCQXWRUQPS2WP2MXRYNZAM', 1798698836444938, 1798698836444938);
INSERT INTO ulak.contacts VALUES ('01a2cace-2296-7dc9-8d5c-a7e58528580f', 2566189514375857900, 'new@acme.example', 'en', 'DXWAJVHGE3QGQXAZMVM57OUKYN', 1798698836630333, 0);
INSERT INTO ulak.endpoints VALUES (4598160445118911994, 2566189514375857900, '2people', 'active', '', 1798698836322773, 0, 1798698836322773, 1798698836322773, 0, 1798698836322773, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/2people', '', 'a65334139b5e', '\xb318d1b64ec6c3ade45740648c2814b3f6cfb4fc2facf3d87b253fec6278cfba1b29e1b5d86ea21e54c36b51f9f049882253000812df7c1fa2413251036787a72838a66109fe6a00f6b0750338ef7d4a06b1478392107384f08b', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["order.*"],"profile":"2people"}');
INSERT INTO ulak.endpoints VALUES (396661667557217759, 2566189514375857900, 'cloudevents', 'active', '', 1798698836328163, 0, 1798698836328163, 1798698836328163, 0, 1798698836328163, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/cloudevents', '', 'a65334139b5e', '\x5aeddf5901fee449ad47490c07937f3a48bd8f07937cd7ee4869d849e8f62b59e7c9b2350c190cc8cd75937cf87e96192ce1c9028f557064f999b1375a02979557eeb79894effa562a5fdbee8b4f40132d5caab8741a47e50373a9', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["order.*"],"profile":"cloudevents"}');
INSERT INTO ulak.endpoints VALUES (936747680831268980, 2566189514375857900, 'github', 'active', '', 1798698836330700, 0, 1798698836330700, 1798698836330700, 0, 1798698836330700, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/github', '', 'a65334139b5e', '\xffce0e791f6777b7fd94f331bd232effe6185e1390b6907b0d64799c024706842df4facd7b2eccbb72aba392caa4c2ed930880b4ee9acc8470b449a61cd2ed26c998046a172c943aa476d64eee7977396591929f2eda84cb31612b28707b4070f29026c82145c80c6b', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["order.*"],"profile":"github"}');
INSERT INTO ulak.endpoints VALUES (45362050066806728, 2566189514375857900, 'hummytummy', 'active', '', 1798698836333264, 0, 1798698836333264, 1798698836333264, 0, 1798698836333264, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/hummytummy', '', 'a65334139b5e', '\xb693276084058768079acac1f1109f3bf9ddb887bad0fb74fbe0f504a01951f5e46f4a1620d2466e112a16199e95d8a0ce9213b3d8724af738fb4b71f00dd04adf27672b147624c4198225415fbd9023ea39f7902a99af8b', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["order.*"],"profile":"hummytummy"}');
INSERT INTO ulak.endpoints VALUES (1255949641415216521, 2566189514375857900, 'simple', 'active', '', 1798698836335825, 0, 1798698836335825, 1798698836335825, 0, 1798698836335825, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/simple', '', 'a65334139b5e', '\xcc8103ffd577051fdfe41ecf3a9fcffa8781576dbc2496bf34403d6b3420963b7a3edd6234cc94257898db80e627c8449dfab68f0f7931cb537d7db3b8409b19dfdb4c4b08ea167abafe7d1a4eef07af92ed729953d6a34af2f4b61ed6b3a37d270dd02a56f0f36364', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["order.*"],"profile":"simple"}');
INSERT INTO ulak.endpoints VALUES (55143578360856733, 2566189514375857900, 'rich', 'active', '', 1798698836355563, 0, 1798698836355563, 1798698836355563, 0, 1798698836355563, 0, 0, 0, 0, 1798698836464087, 0, 0, 'http://receiver.invalid/rich', '', 'a65334139b5e', '\x4d0458f8989eb3df01c36297772f9e64d1fdb8d90aae70a4f171a44df62d8f1693b1164f92b9bd98180e3af3858dbfec2b22d817f3d8207dc0db174152afb36338a237395555572040a0235c42dcc881094f45516bf5ba19846dd13b83e0f3ecd131356b945ca162dbb3d5ad08f5499c94ebbe55b3e5b4b18114b9245c996e5740da2ed8ebedc6b80efd0d25aab9d8dff48f8a6cff27424d97916ebc3f920b72854f2ac9dff2fd8be321', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["invoice.*"],"channels":["eu"],"filter":"data.total \u003e 1.0","description":"It''s \"rich\"","profile":"standard","alsoSignWith":"github","ordered":true,"timeout":20000000000,"concurrency":3,"rateLimit":99.5}');
INSERT INTO ulak.endpoints VALUES (2561452257394623073, 2566189514375857900, 'standard-ed25519', 'active', '', 1798698836344337, 0, 1798698836344337, 1798698836344337, 0, 1798698836344337, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/standard-ed25519', '', 'a65334139b5e', '\x4e398bb0ad1d1c09c886c1b9ecbb1dfa395950141b9a24819adcd31a7e3ce52e19702988ffb1ad635ff64f7e73b787e6b7d22062a17f3797de683291f6b3348950bb7d3ded4a653c5b10980dc8bfd3046d898c3c89816e9f6201', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["order.*"],"profile":"standard-ed25519"}');
INSERT INTO ulak.endpoints VALUES (3783035605986572053, 2566189514375857900, 'stripe', 'active', '', 1798698836346711, 0, 1798698836346711, 1798698836346711, 0, 1798698836346711, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/stripe', '', 'a65334139b5e', '\x4b3d6de7d79fda8b73a9d3e73f99f3cd90bbd716c331c2c471970fe3fdb2dbb4dd8d6fd9ce9c3f8c5511f990220b0a8f35a544351f59c216b651286d433c9babfab803a860748c5635694f17e4b8c079d0ec078415e6df7d97a51caab38e55b4ecd270e8ced6aa3a3eafe6556bd198', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["order.*"],"profile":"stripe"}');
INSERT INTO ulak.endpoints VALUES (1841069341662752555, 2566189514375857900, 'svix', 'active', '', 1798698836348721, 0, 1798698836348721, 1798698836348721, 0, 1798698836348721, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/svix', '', 'a65334139b5e', '\x22119a6dc271531ac334b8f22c7e0c7a732834abacb1a2f714f53141ae2848bea73ca027f56d7b422521d1f35299e9e914d39513b12e958766c93712dfac965aff4761d722d78737d95874bec614cc705512782ed215b50cb35f62', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["order.*"],"profile":"svix"}');
INSERT INTO ulak.endpoints VALUES (3173421767021083263, 2566189514375857900, 'svix-ed25519', 'active', '', 1798698836350586, 0, 1798698836350586, 1798698836350586, 0, 1798698836350586, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/svix-ed25519', '', 'a65334139b5e', '\xa0560dd3f89c83ad08b885d1204333c56a5f7d588ecfc7117c1b6e499558582dc9bcf3b12f802c6bd89d4b15674c74cf2407d8195bd7fb2e1382c951d1642d898964a957c5e00914ba65965f28ccb98aec3f198598f6be30512c', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["order.*"],"profile":"svix-ed25519"}');
INSERT INTO ulak.endpoints VALUES (2050552914831402036, 2566189514375857900, 'timestamped', 'active', '', 1798698836353189, 0, 1798698836353189, 1798698836353189, 0, 1798698836353189, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/timestamped', '', 'a65334139b5e', '\x966e4ba51397be03ea2380658da3ee98f705f7f1e272a3a59f9f7f030df4ac7cba2e931fd3a4e5c706fb46cbaaf577a7062196708889e1adf644604756d2127053ee2f913f5b97047993fc4a2c802b83f56e2c6248aceac849b2636699c0305bda680e2fef3d11afce', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["order.*"],"profile":"timestamped"}');
INSERT INTO ulak.endpoints VALUES (1630894241556753059, 2566189514375857900, 'replayed', 'active', '', 1798698836500587, 0, 1798698836500587, 1798698836500587, 0, 1798698836500587, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/replayed', '', 'a65334139b5e', '\xff4857baeac20c917d35661fb9943d05f39cc5165eb17065619842d3197cd2780fe8bee7d9ce1cce59ed2b274e686e1415ea036713bb7c19343d3a9b804d5627b06a970af91b2ae26baf228439217f83953b31873ea18f04cd87d2', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["replayed.*"],"profile":"standard"}');
INSERT INTO ulak.endpoints VALUES (3729229747216722961, 2566189514375857900, 'standard', 'active', '', 1798698836338113, 0, 1798698836338113, 1798698836357771, 0, 1798698836338113, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/standard', '', 'a65334139b5e', '\x9774d5e1db7545e89c7960e80980e4d95713e7f657d2d59758c8990f550ee76fe785ca2913ccf0e0272665f5c0bd7d34963247e7861496897791be0fcc3978d7951a3dbd50d739bc9e82b9e7e2724bd76ccc4af6932f8991cdc5dfa2006d2b5ec1ff8f41425a09ec9ed8b43f88e5597bf32bea0db7de8ff70612931f663e371d36b125b448778a5efa1d98fdb602f2e5af06c63dd5c05afaebb3e66ffe66915f494618e9d4a996feada77c016c8acce514b1770fd45a03f5c590a3fbe1cb74f116bb560ffb68cb6681c1fee883bf9b4aca59', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["order.*"],"profile":"standard"}');
INSERT INTO ulak.endpoints VALUES (1240547677094801723, 2566189514375857900, 'bucket', 'active', '', 1798698836443123, 0, 1798698836443123, 1798698836443123, 0, 1798698836443123, 0, 0, 0, 0, 0, 0, 0, 's3://127.0.0.1:1/events', '', 'a65334139b5e', '\x0163853864835a875be03344cc2ac689f7730c9e648a44f9d5f2f7e53fea846d5249bb8465cff1ef8b126eefd600dbbb499dbb1f683b66092729cb7aafca08a9d55f5ee7fb7db14ddcfe9d7e7fc016eca403ce1c5bbe07d7a408236ff59fc0535cbea334a451d5e7ef708030e8c25da0d67790143c858e747ba02b596630734f640e1d856bafd7403f26ca28f2a84891c9b268cfccca7aabb4ebe2a65d1d', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 's3', '{"config":{"bucket":"events","endpoint":"http://127.0.0.1:1","region":"auto"},"events":["never.sent"],"profile":"standard"}');
INSERT INTO ulak.endpoints VALUES (3506982741850341374, 2566189514375857900, '01a2cace-218b-7a42-9fe1-3f98f753e92d', 'active', '', 1798698836364916, 0, 1798698836364916, 1798698836364916, 0, 1798698836364916, 0, 0, 0, 0, 0, 0, 0, 'https://erp.example/hooks', '', 'a65334139b5e', '\x0b8d535c576c5f9fd1f7904bb0f7dbc9bf6a149414bef1d7da5f7c18844ed43643b70553ab099b18204b2d785d932f281d1a63e563ee4ef7648ae6773557617a9967ab2e71d09fb2e8e917dd930381189777a4cde5ecdcc03c1a50e19bcf68d3488fb718aa5ff49dbf962a382398456ee74962a7e433d405c3d0f15a5168d94d8f55dc3ea71dd93ac570b98b8eed5efdb534182733f443be97d7147a52101860b058eebc66950028606852e3cc557f994e5c07032a87cdf1db34160773cb3b67b46196bd9e78a31ac5a8df78fccd3b3d2c2609bac0f477f9baf2a45793f53f9c1d81aa0dbef40f9d824af36e5036c3e5d575b37b47b42f37da0244cceedda672713c68904d39ec853837017fbc8e485d3ff7432718753e3b80490ec250972edb9157b7a27b52e11751e8361060c85b0236e4972c3575f26a40b76c42e4acd0c7fff9eda0dbba840cdc71d2ef00f56eb7750b617fe328843af19bcbe886ac1e51e1b2aa8cfdca433215f01cfb3c6650a430e92a1c9d0c6a408373fb295e2f0c572b74ffc1cea82722ec462d5a0405bc4afd8d521ac980a6cc0fe26aabd513d6af7e961bd40c0f4cf1c1693d2bdf6441c5bf6c872315eb1cc5782236646dda948ff32ba141bdda43a0baaf5cc55adf6079ea9b70c66b37e458bcfbbbb3adc6471b5d7f5ada4cc714a85c7ad0ec58dcd19897a1ff81a1347170108bcd85410c0152417cb769d4f4c1120118b635896755bda20d9938fb11388195cc59f9147a4b07ca02c709f6a056612fab3b404f65e03b4ef079587b151b6a595268d0528d266c9eb7854567aeff85c9efe9f68654e1447ffcac637ccdcc993d37d0ba0e6fbae8812342431f27b33ec6233abd0bb741fc36263735c996e88522da8a9df55300410adfc8b1be9c1c174d0bb0a877dd4cc97ba06825fc65b753d3e98314489bea3eeddf609c378ff09bd645180d01da25feb25b157931449b2069011b0f5ae88caffbdcee6b616174966ca7b95bda39bc7c14088740b320cdcbd8e591724cf29682e90bd38eaba738353d77532d7d9a3345dbd5ed237c55d0daab9abda5616ad64cbe733ce5976bb121bf2b61e105b1a970167df58fae4e47119efd82e8b993af8c9fe16ce95b46fbc04b17ff02ebe1c4be7573361e60cc002d1e50c265832f8eb7ebae71d257d47d33d66467f0f19fc30def89a2ef46f00329566755bb0c1a5555a58a85be94000287c77cb33e6592e5bdf4c489aaeaf68512a5ff27aff93e478e477c1639416b829f8e0705cd8408f6d4840f90d2c2c9374fe1344d4ee95c87da6879c044062ee5aca652e29ec106efe721a40f559b55dcc5823d86f84d19c4bb9ad4739d1febb49d55d5c2a02cd123a181eb7b7e53b78b511f111498ed3af7ab298871b7f2af599ec144e0133ac2dcd4000016dc917c708e95462db903e7b9839d854389b1ed645614968e785382b7360a1e23b249c59e5e88eb2aaab7071dd4472e7b526c76686d8b2083a638c0797b752496e935469a4b37f5104bb0c15562a55c99f9add08ffd63f8a4a163401c87d74d06124c090231018177b02bc97b7ce52475ac5f371a1c587b3585979fc68f197040578226dd1fed4fb834cf29ded783a7d241b28e3f18e167d9dc25efb05a934bcd9ff58a01687bc0ace7e3af70bf1ca15e3efa8b807c23e9526fa010fa581ab4c07f2838151b260e13162743b6325cc994353d99d16c1ffc44d476306d2948b648621d7e30209f0b74dd4236852092b0659ca3bb77c2f821c7b032c5d60d95c945324e2c65f9e0af74087d725a6dff70faefc644b543259e2a9e4fc309631800f410255a10831c3428b6969cc3ec47abfc72ac17f7c9cf17f21e30eb089242f7065287850b5959f2d70a80b9', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["never.sent"],"profile":"standard"}');
INSERT INTO ulak.endpoints VALUES (1122673312744552653, 2566189514375857900, 'outbox', 'active', '', 1798698836368632, 0, 1798698836368632, 1798698836368632, 0, 1798698836368632, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/outbox', '', 'a65334139b5e', '\x5052c561ffcb945fbc79b9bd5063d42e529766d55d2dfed5728b18e3f2fa01052ed43328cb14641de30ef3901d36500040cf34609184c8631e2695d06231185a31d6822b12a250844000140f98d40c51aff31d2e57039914a3c128cdfb0e9c0836608a722a76df5dd5', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["refund.*"],"profile":"github"}');
INSERT INTO ulak.endpoints VALUES (2400787632699521589, 2566189514375857900, 'retrying', 'active', '', 1798698836374522, 0, 1798698836374522, 1798698836374522, 0, 1798698836374522, 1, 1798698836476673, 1798698836473766, 0, 0, 0, 0, 'http://receiver.invalid/retrying', '', 'a65334139b5e', '\x52a58abdacf78de564ef847c7c9fd7e7f08af1119775acd368fafb5043f5d8abbec155d2a8c2c3b1a50b7523a574fdb04d4ce8e9988b3e367204c90f7b3ebd608c335f782445692bf9c08bde012a0002435dca1e7a158ab7cd4a4e', 0, 0, 0, 0, 0, 0, 'status', 500, false, 0, 0, 0, 0, '', 'push', '{"events":["retrying.*"],"profile":"standard","retry":{"schedule":["1d"],"maxAttempts":3}}');
INSERT INTO ulak.endpoints VALUES (560825714302568071, 2566189514375857900, 'disabled', 'disabled', 'manual', 1798698836378982, 1798698836378982, 1798698836376874, 1798698836378982, 0, 1798698836376874, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/disabled', '', 'a65334139b5e', '\x2859f2029d3b6e2e52fb2ec06c9b52c86b1e56c0f9e95f088faf6f14bb1f17941b238df90cdeeb707b3e383c77645f45cc628af24f029c938d55698a9f1184db26aa943cf6fc7f8f2f1411ac8aecd32d2d5df5c59dc6f665c13cd0', 0, 0, 0, 0, 0, 0, '', 0, false, 1798698836378982, 0, 0, 0, '', 'push', '{"events":["never.sent"],"profile":"standard"}');
INSERT INTO ulak.endpoints VALUES (1569967085345543260, 2566189514375857900, 'pull', 'active', '', 1798698836405743, 0, 1798698836405743, 1798698836405743, 0, 1798698836405743, 0, 0, 0, 0, 0, 0, 0, '', '', 'a65334139b5e', '\x395ebf730593e970fd468a472b09ac3937135334da94b01ae302437eef25ea80ff9a5dac5c6052a6b046de4f0d258b2b80887a395b8721e18774abbaed0c28df90b82161a9874d6dbefc4748fac925e6d5be635e1bfcd68face884', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'pull', '{"events":["pull.*"],"profile":"standard"}');
INSERT INTO ulak.endpoints VALUES (3172352793377341599, 2589514166389051475, '01a2cace-21bc-7ef3-af8a-8196f11863ca', 'disabled', 'manual', 1798698836413492, 1798698836413492, 1798698836413492, 1798698836413492, 0, 1798698836413492, 0, 0, 0, 0, 0, 0, 0, 'https://globex.example/hooks', 'main', 'a65334139b5e', '\x06074c04136d11622eae1b7ccb8332c91d67b0da1e11e92e146528cf17bdd96a1adcd8dcb9664e9ac2ca972d1cd296c27da66f305220034acea354f3358123ffe2606ee535502d64be58b0263767a495aec6ccd2830ec0b843b1d9', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["*"],"metadata":{"a":"b"},"profile":"svix","readable":true}');
INSERT INTO ulak.endpoints VALUES (807966936563773678, 2566189514375857900, 'scripted', 'active', '', 1798698836438515, 0, 1798698836438515, 1798698836438515, 0, 1798698836438515, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/scripted', '', 'a65334139b5e', '\xa6a4d520e31a8572fa0bb6d009f8fa7dff3c2e3ef697cf993cbacef8887af694b04ca46d203d1b9d6c1785543c9aaea7b245e5b29fadf1167e731350aa5a144c719e9646f38d0b1407d6446f6d46af6b8c90c439ae69dfe666583d702108536ca170187162bd9364243f80f38428c188a2079a1a5196b1e513ffeaebe1', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["shaped.*"],"profile":"standard","transformation":{"code":"function handler(w) { w.payload = {text: w.env.GREETING, data: w.payload.data}; return w }","enabled":true,"byOperator":true,"changedAt":"2026-12-31T06:33:56.437622574Z"}}');
INSERT INTO ulak.endpoints VALUES (4047070467178806753, 2566189514375857900, 'batched', 'active', '', 1798698836441026, 0, 1798698836441026, 1798698836441026, 0, 1798698836441026, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/batched', '', 'a65334139b5e', '\x9aefad49e5f5802d0c2a3973b3ce620ffc3ebf09bb098d4c35579601d10f21922012a0aabdeb7b42c99851135b4cf5828da8b7d36f62168c3e65d8c718992ac496fd73db57858eef4b1c91c598d2603e14551032831897c9fcb82d', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["shaped.*"],"profile":"standard","successStatuses":[302],"batch":{"maxEvents":10,"maxWait":"1s","maxBytes":1048576}}');
INSERT INTO ulak.endpoints VALUES (1046331670473135085, 2566189514375857900, 'dead', 'active', '', 1798698836371927, 0, 1798698836371927, 1798698836371927, 0, 1798698836371927, 1, 1798698836469400, 1798698836463952, 0, 0, 0, 0, 'http://receiver.invalid/dead', '', 'a65334139b5e', '\x6a8a662891cfc02d5bf129ddaf7ad2961722d4f6b3a5ac4e372c387d4ed20ef9f5d947168926230a7c5fde827ffede75f636822052b47df26c15c96a723320e96c187254b91085769e4170412d2bca379d79391466fe338f7c1c6b', 0, 0, 0, 0, 0, 0, 'status', 500, false, 1798698836469617, 0, 0, 1798698836469617, '', 'push', '{"events":["dead.*"],"profile":"standard","retry":{"maxAttempts":1}}');
INSERT INTO ulak.endpoints VALUES (4561647927221887689, 2566189514375857900, 'deleted', 'paused', 'manual', 1798698836402040, 0, 1798698836396819, 1798698836402040, 1798698836484038, 1798698836396819, 0, 0, 0, 0, 0, 0, 0, '', '', '', NULL, 0, 0, 0, 0, 0, 0, '', 0, false, 1798698836402040, 0, 0, 0, '', 'push', '');
INSERT INTO ulak.endpoints VALUES (4119776628203851989, 507930010904737687, '01a2cace-22b7-767e-93b0-909ec2f9c474', 'active', '', 1798698836663824, 0, 1798698836663824, 1798698836663824, 0, 1798698836663824, 0, 0, 0, 0, 0, 0, 0, '', '', 'a65334139b5e', '\x57f819b0681cd54d45f68ed3e658e24da1e37f0110b291ae417488cc5d7f36bd4ebd27487625418bee4cd0a478483268c9b59949c6b51ed6814adda11867704dca29381c7572403fbd7e440acdbae7de460f95fe18324d291c7e1d', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'pull', '{"events":["*"],"profile":"standard"}');
INSERT INTO ulak.endpoints VALUES (2091467553841627502, 2566189514375857900, 'paused', 'disabled', 'manual', 1798698836667014, 1798698836388444, 1798698836382770, 1798698836667014, 0, 1798698836382770, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/paused', '', 'a65334139b5e', '\x83d1896900274cf5cd1569ef29f7203dcfa48f3cb963b7a8a4d5246bea709600b0c91bfe5b9011b2a605483f3008c621e711e95288a158d32b55b143e6f8fbcf946b921e704b950946786f853af8f1328078790b173f4dbc31cdb8', 0, 0, 0, 0, 0, 0, '', 0, false, 1798698836388444, 0, 0, 0, '', 'push', '{"events":["invoice.*"],"profile":"standard"}');
INSERT INTO ulak.event_tags VALUES (1798698836448606, 2566189514375857900, 'invoice:7', 'invoice.sent');
INSERT INTO ulak.event_tags VALUES (1798698836448606, 2566189514375857900, 'müşteri', 'invoice.sent');
INSERT INTO ulak.event_types VALUES (2306383223585867427, 'order.paid', 'Paid', '\x7b22746f74616c223a317d', '\x7b2274797065223a226f626a656374227d', NULL, true, true, false, '', 1798698835658361, 1798698835658361, '', '');
INSERT INTO ulak.events VALUES (1798698836417525, 2589514166389051475, 1798698836417525, 'msg_5INV3BIZVLEIZEWME4ISGFUDR3S', 'order.paid', 1798698836417525, 0, '', '', '', '', '{"3172352793377341599":"endpoint_disabled"}', '', 'own-id', false, '', '\xea224209616c7c5e47de8279c1030d2230ec76b729d8089e51989e1970e68a6d', '\x7b22746f74616c223a377d', 0, 0, '', 0, 0, 0, 0, NULL);
INSERT INTO ulak.events VALUES (1798698836448606, 2566189514375857900, 1798698836448606, 'rich', 'invoice.sent', 1767225600123456, 2, 'invoice-7', '["eu"]', '["invoice:7","müşteri"]', '["rich","paused"]', '', '', '', false, '', '\x792e54631d2dc391a8a7762f42dff3d81403630c555dfb4842935444cbb21f37', '\x7b22746f74616c223a20312e31302c202262223a223cc59f3e5c753030653927222c202261223a31323334353637383930313233343536373839307d', 0, 0, '', 0, 0, 0, 0, NULL);
INSERT INTO ulak.events VALUES (1798698836463952, 2566189514375857900, 1798698836463952, 'dead', 'dead.event', 1798698836463952, 1, '', '', '', '', '', '', '', false, '', '\x2e9cf8b2a49b5290e77057324022ab6a44136fa355b3678a1146ad16f7e8649e', '\x7b7d', 0, 0, '', 0, 0, 0, 0, NULL);
INSERT INTO ulak.events VALUES (1798698836473766, 2566189514375857900, 1798698836473766, 'retrying', 'retrying.event', 1798698836473766, 1, '', '', '', '', '', '', '', false, '', '\x4bd2499b13d8f385aa57aac1832ddbc444136fa355b3678a1146ad16f7e8649e', '\x7b7d', 0, 0, '', 0, 0, 0, 0, NULL);
INSERT INTO ulak.events VALUES (1798698836481012, 2566189514375857900, 1798698836481012, '01a2cace-2200-77ea-b5f3-dcfa583649c1', 'auth.login', 1798698836481012, 0, '', '', '', '', '', 'auth.', '', false, '', NULL, NULL, 0, 0, '', 0, 0, 0, 0, NULL);
INSERT INTO ulak.events VALUES (1798698836482856, 2566189514375857900, 1798698836482856, 'canceled', 'invoice.sent', 1798698836482856, 1, '', '', '', '["deleted"]', '', '', '', false, '', '\x7bd03d83dca1cfde49ee30ee75a424aa44136fa355b3678a1146ad16f7e8649e', '\x7b7d', 0, 0, '', 0, 0, 0, 0, NULL);
INSERT INTO ulak.events VALUES (1798698836492215, 2566189514375857900, 1798698836492215, '01a2cace-220b-7d23-b12c-f452370b4553', 'invoice.sent', 1798698836492215, 1, '', '', '', '["paused"]', '', '', '', false, '', NULL, NULL, 0, 0, '', 0, 0, 0, 0, NULL);
INSERT INTO ulak.events VALUES (1798698836502656, 2566189514375857900, 1798698836502656, '01a2cace-2216-7555-993a-840333b78040', 'replayed.event', 1798698836502656, 1, '', '', '', '', '', '', '', false, '', NULL, '\x7b7d', 0, 0, '', 0, 0, 0, 0, NULL);
INSERT INTO ulak.events VALUES (1798698836621168, 2566189514375857900, 1798698836621168, 'compressed', 'shaped.event', 1798698836621168, 2, '', '', '', '', '', '', '', false, '', '\xad550e283356d5fe58ca4336341bd667de0c3cdf2ae68f6f21bc1dd5ac68882e', NULL, 0, 2592000000000, '', 0, 0, 0, 881, '\x28b52ffd4400710295010084027b226e6f7465223a226c6f6e6720656e6f75676820746f20626520636f6d7072657373656420227d015416052d360a026ae7affc');
INSERT INTO ulak.events VALUES (1798698836625656, 2566189514375857900, 0, 'scheduled', 'shaped.event', 1827642836000000, 2, '', '', '', '', '', '', '', false, '', '\x30296ccbb191eb6c1618a49587fb3bc944136fa355b3678a1146ad16f7e8649e', '\x7b7d', 0, 0, '', 1827642836000000, 0, 0, 0, NULL);
INSERT INTO ulak.events VALUES (1798698836633582, 2566189514375857900, 1798698836633582, 'pending', 'order.paid', 1798698836633582, 11, '', '', '', '', '', '', '', false, '', '\xcfc1eedcc6061e913797aa939c90575e1403630c555dfb4842935444cbb21f37', '\x7b22746f74616c223a20312e31302c202262223a223cc59f3e5c753030653927222c202261223a31323334353637383930313233343536373839307d', 0, 0, '', 0, 0, 0, 0, NULL);
INSERT INTO ulak.events VALUES (1798698836635062, 2566189514375857900, 1798698836635062, 'handed-out', 'pull.event', 1798698836635062, 1, '', '', '', '', '', '', '', false, '', '\xedb7c52d18aeec410cd4a4a4c4810dbb44136fa355b3678a1146ad16f7e8649e', '\x7b7d', 0, 0, '', 0, 0, 0, 0, NULL);
INSERT INTO ulak.hand_outs VALUES (1569967085345543260, 1798698836635062, 1798698836638185, 1798698837638185, false, 0);
INSERT INTO ulak.idempotency_keys VALUES (1798698836482856, 2566189514375857900, 'once', '\x7bd03d83dca1cfde49ee30ee75a424aa44136fa355b3678a1146ad16f7e8649e', 'canceled', 1, '', 0);
INSERT INTO ulak.lanes VALUES (2400787632699521589, 'acme', 0, 1798773267281441, 1798698836473766, 0);
INSERT INTO ulak.lanes VALUES (807966936563773678, 'acme', 0, 1798698836621168, 1798698836621167, 0);
INSERT INTO ulak.lanes VALUES (4047070467178806753, 'acme', 0, 1798698836621168, 1798698836621167, 0);
INSERT INTO ulak.lanes VALUES (45362050066806728, 'acme', 0, 1798698836633582, 1798698836633581, 0);
INSERT INTO ulak.lanes VALUES (396661667557217759, 'acme', 0, 1798698836633582, 1798698836633581, 0);
INSERT INTO ulak.lanes VALUES (936747680831268980, 'acme', 0, 1798698836633582, 1798698836633581, 0);
INSERT INTO ulak.lanes VALUES (1255949641415216521, 'acme', 0, 1798698836633582, 1798698836633581, 0);
INSERT INTO ulak.lanes VALUES (1841069341662752555, 'acme', 0, 1798698836633582, 1798698836633581, 0);
INSERT INTO ulak.lanes VALUES (2050552914831402036, 'acme', 0, 1798698836633582, 1798698836633581, 0);
INSERT INTO ulak.lanes VALUES (2561452257394623073, 'acme', 0, 1798698836633582, 1798698836633581, 0);
INSERT INTO ulak.lanes VALUES (3173421767021083263, 'acme', 0, 1798698836633582, 1798698836633581, 0);
INSERT INTO ulak.lanes VALUES (3729229747216722961, 'acme', 0, 1798698836633582, 1798698836633581, 0);
INSERT INTO ulak.lanes VALUES (3783035605986572053, 'acme', 0, 1798698836633582, 1798698836633581, 0);
INSERT INTO ulak.lanes VALUES (4598160445118911994, 'acme', 0, 1798698836633582, 1798698836633581, 0);
INSERT INTO ulak.lanes VALUES (55143578360856733, 'acme', 0, 1798698836649644, 0, 1);
INSERT INTO ulak.lanes VALUES (2091467553841627502, 'acme', 0, 1798698836667014, 0, 1);
INSERT INTO ulak.mail VALUES (2568993595099054172, 2566189514375857900, '01a2cace-2296-7dc9-8d5c-a7e58528580f', 1798698836630333, 1798698836630333, '');
INSERT INTO ulak.manual_retries VALUES (55143578360856733, 993087705707783682, 1798698836448606, 1798698836649644);
INSERT INTO ulak.migrations VALUES (1, 0, true, '2026-12-31 13:33:55.498913');
INSERT INTO ulak.migrations VALUES (2, 1, true, '2026-12-31 13:33:55.502197');
INSERT INTO ulak.migrations VALUES (3, 2, true, '2026-12-31 13:33:55.534484');
INSERT INTO ulak.notices VALUES (3963374085809391651, 2091467553841627502, 'ulak.endpoint.disabled', false, 1798698836667014, '{"tenantId":"","endpointId":"","reason":"manual"}');
INSERT INTO ulak.outbox OVERRIDING SYSTEM VALUE VALUES (2, '847', '2026-12-31 13:33:56.833744+07', 'acme', 'refund.made', '{"n": 1.0}', '01a2cace-2361-72e8-b57e-a5712ecf9962', NULL, NULL, NULL, '{outbox}', NULL, NULL);
INSERT INTO ulak.outbox_format VALUES (1, 1);
INSERT INTO ulak.outbox_format VALUES (2, 2);
INSERT INTO ulak.outbox_lease VALUES (true, '', '-infinity');
INSERT INTO ulak.outbox_set_aside VALUES ('01a2cace-2251-721d-9013-77dc08473d8e', '2026-12-31 13:33:56.561268+07', 'invalid_event_type', 'type must be an event type without a space, such as order.created, not "not a type"', '2026-12-31 13:33:56.542414+07', 'acme', 'not a type', '{}', '01a2cace-223e-719e-a30a-6fa1bebf160b', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO ulak.outcomes VALUES (1798698836448606, 55143578360856733, 'succeeded', '', 1798698836454916);
INSERT INTO ulak.outcomes VALUES (1798698836463952, 1046331670473135085, 'failed', 'attempts_exhausted', 1798698836469617);
INSERT INTO ulak.outcomes VALUES (1798698836482856, 4561647927221887689, 'canceled', 'endpoint_deleted', 1798698836484038);
INSERT INTO ulak.outcomes VALUES (1798698836492215, 2091467553841627502, 'canceled', 'erased', 1798698836493111);
INSERT INTO ulak.outcomes VALUES (1798698836502656, 1630894241556753059, 'succeeded', '', 1798698836530303);
INSERT INTO ulak.queue VALUES (2091467553841627502, 1798698836448606, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (2400787632699521589, 1798698836473766, 1798773267281441, 1, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (807966936563773678, 1798698836621168, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (4047070467178806753, 1798698836621168, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (45362050066806728, 1798698836633582, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (396661667557217759, 1798698836633582, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (936747680831268980, 1798698836633582, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (1255949641415216521, 1798698836633582, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (1841069341662752555, 1798698836633582, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (2050552914831402036, 1798698836633582, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (2561452257394623073, 1798698836633582, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (3173421767021083263, 1798698836633582, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (3729229747216722961, 1798698836633582, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (3783035605986572053, 1798698836633582, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (4598160445118911994, 1798698836633582, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (1569967085345543260, 1798698836635062, 1798698837638185, 1, 0, NULL, 0, NULL);
INSERT INTO ulak.replay_parts VALUES (4570563186214814639, 1046331670473135085, 946684799999999, 946684799999999, 0, 1, 0, 0, true);
INSERT INTO ulak.replayed VALUES (1798698836502656, 1630894241556753059, 2576182821686476511, 1798698836518778, '{"status":"succeeded","at":1798698836508100}');
INSERT INTO ulak.replays VALUES (2576182821686476511, '01a2cace-2222-714e-9aa1-f31dc1ad43e3', 2566189514375857900, 1630894241556753059, 'replayed', 'all', 946684800000000, 0, 'completed', 1, 1, 1798698836502656, 1798698836518778, 1798698836524717, '{"endpointIds":["replayed"]}', 1, 0, 0, false);
INSERT INTO ulak.replays VALUES (4570563186214814639, '01a2cace-22af-7c0a-a0db-8cb78a20e39d', 2566189514375857900, 1046331670473135085, 'dead', 'failed', 946684800000000, 0, 'running', 1, 0, 1798698836635062, 1798698836659741, 1798698836659741, '{"endpointIds":["dead"],"keepPaused":true}', 1, 0, 0, false);
INSERT INTO ulak.retained VALUES (1798698836621168, 2566189514375857900, 1801290836621168);
INSERT INTO ulak.scheduled_deliveries VALUES (1798698836625656, 807966936563773678, 1827642836000000);
INSERT INTO ulak.scheduled_deliveries VALUES (1798698836625656, 4047070467178806753, 1827642836000000);
INSERT INTO ulak.scheduled_events VALUES (1798698836625656, 2566189514375857900, 1827642836000000);
INSERT INTO ulak.sealing_keys VALUES ('a65334139b5e');
INSERT INTO ulak.set_aside VALUES ('01a2cace-1e15-70db-8182-547d9424c684', 'nats', 'acme', '01a2cace-1e15-70db-8182-547d9424c684', 'not a type', '
', 'invalid_event_type', 'type must be an event type without a space, such as order.created, not "not a type"', 1798698835477912, 1798698835669643, 0, '\x7b2274656e616e744964223a2261636d65222c2274797065223a226e6f7420612074797065222c2264617461223a7b7d7d');
INSERT INTO ulak.statistics VALUES (55143578360856733, 60000000, 1798698780000000, 1, 0, 1, 597, 597);
INSERT INTO ulak.statistics VALUES (55143578360856733, 3600000000, 1798696800000000, 1, 0, 1, 597, 597);
INSERT INTO ulak.statistics VALUES (1046331670473135085, 60000000, 1798698780000000, 0, 1, 1, 139, 139);
INSERT INTO ulak.statistics VALUES (1046331670473135085, 3600000000, 1798696800000000, 0, 1, 1, 139, 139);
INSERT INTO ulak.statistics VALUES (2400787632699521589, 60000000, 1798698780000000, 0, 1, 1, 125, 125);
INSERT INTO ulak.statistics VALUES (2400787632699521589, 3600000000, 1798696800000000, 0, 1, 1, 125, 125);
INSERT INTO ulak.statistics VALUES (1630894241556753059, 60000000, 1798698780000000, 2, 0, 2, 383, 256);
INSERT INTO ulak.statistics VALUES (1630894241556753059, 3600000000, 1798696800000000, 2, 0, 2, 383, 256);
INSERT INTO ulak.tenants VALUES (2472553804572465449, 'leaving', 1958941659608792968, '', NULL, NULL, '', '', 0, 1798698836671212, 0, 0, 0, 1798698836671212, 1798698836672648, 0, '', 0);
INSERT INTO ulak.tenants VALUES (2589514166389051475, 'globex', 4229495230568180746, 'Globex', NULL, NULL, 'globex', '{"plan":"gold"}', 0, 1798698836409995, 0, 0, 0, 1798698836409995, 0, 0, '', 0);
INSERT INTO ulak.tenants VALUES (507930010904737687, 'ulak:operator', 769954185187584699, '', NULL, NULL, '', '', 0, 0, 0, 0, 0, 1798698836663824, 0, 0, '', 0);
INSERT INTO ulak.tenants VALUES (2566189514375857900, 'acme', 221462745416819169, 'Acme Ş.', 50, 1000, '', '', 0, 1798698835620644, 0, 0, 0, 1798698835620644, 0, 1827642836000000, 'ulak-17c02fe9-137f-4901-9122-a076384c67fe', 0);
SELECT pg_catalog.setval('ulak.migrations_id_seq', 3, true);
SELECT pg_catalog.setval('ulak.outbox_position_seq', 2, true);
ALTER TABLE ONLY ulak.answers
    ADD CONSTRAINT answers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY ulak.api_keys
    ADD CONSTRAINT api_keys_hash_key UNIQUE (hash);
ALTER TABLE ONLY ulak.api_keys
    ADD CONSTRAINT api_keys_id_key UNIQUE (id);
ALTER TABLE ONLY ulak.api_keys
    ADD CONSTRAINT api_keys_pkey PRIMARY KEY (key);
ALTER TABLE ONLY ulak.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (pos, endpoint, started_at);
ALTER TABLE ONLY ulak.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (at, key);
ALTER TABLE ONLY ulak.blocked_prefixes
    ADD CONSTRAINT blocked_prefixes_pkey PRIMARY KEY (prefix);
ALTER TABLE ONLY ulak.bookmarks
    ADD CONSTRAINT bookmarks_pkey PRIMARY KEY (name);
ALTER TABLE ONLY ulak.confirmations
    ADD CONSTRAINT confirmations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY ulak.console_sessions
    ADD CONSTRAINT console_sessions_hash_key UNIQUE (hash);
ALTER TABLE ONLY ulak.console_sessions
    ADD CONSTRAINT console_sessions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY ulak.contacts
    ADD CONSTRAINT contacts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY ulak.contacts
    ADD CONSTRAINT contacts_token_key UNIQUE (token);
ALTER TABLE ONLY ulak.endpoints
    ADD CONSTRAINT endpoints_pkey PRIMARY KEY (key);
ALTER TABLE ONLY ulak.erasures
    ADD CONSTRAINT erasures_pkey PRIMARY KEY (tenant, tag);
ALTER TABLE ONLY ulak.event_tags
    ADD CONSTRAINT event_tags_pkey PRIMARY KEY (pos, tenant, tag);
ALTER TABLE ONLY ulak.event_types
    ADD CONSTRAINT event_types_name_key UNIQUE (name);
ALTER TABLE ONLY ulak.event_types
    ADD CONSTRAINT event_types_pkey PRIMARY KEY (key);
ALTER TABLE ONLY ulak.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (tenant, pos);
ALTER TABLE ONLY ulak.hand_outs
    ADD CONSTRAINT hand_outs_pkey PRIMARY KEY (endpoint, pos);
ALTER TABLE ONLY ulak.idempotency_keys
    ADD CONSTRAINT idempotency_keys_pkey PRIMARY KEY (tenant, key);
ALTER TABLE ONLY ulak.lanes
    ADD CONSTRAINT lanes_pkey PRIMARY KEY (endpoint);
ALTER TABLE ONLY ulak.mail
    ADD CONSTRAINT mail_pkey PRIMARY KEY (key);
ALTER TABLE ONLY ulak.manual_retries
    ADD CONSTRAINT manual_retries_pkey PRIMARY KEY (endpoint, key);
ALTER TABLE ONLY ulak.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY ulak.nodes
    ADD CONSTRAINT nodes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY ulak.notices
    ADD CONSTRAINT notices_pkey PRIMARY KEY (key);
ALTER TABLE ONLY ulak.outbox_format
    ADD CONSTRAINT outbox_format_pkey PRIMARY KEY (format);
ALTER TABLE ONLY ulak.outbox_lease
    ADD CONSTRAINT outbox_lease_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY ulak.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY ("position");
ALTER TABLE ONLY ulak.outbox_set_aside
    ADD CONSTRAINT outbox_set_aside_pkey PRIMARY KEY (row_id);
ALTER TABLE ONLY ulak.outcomes
    ADD CONSTRAINT outcomes_pkey PRIMARY KEY (pos, endpoint);
ALTER TABLE ONLY ulak.portal_links
    ADD CONSTRAINT portal_links_hash_key UNIQUE (hash);
ALTER TABLE ONLY ulak.portal_links
    ADD CONSTRAINT portal_links_pkey PRIMARY KEY (id);
ALTER TABLE ONLY ulak.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (endpoint, pos);
ALTER TABLE ONLY ulak.replay_parts
    ADD CONSTRAINT replay_parts_pkey PRIMARY KEY (replay, endpoint);
ALTER TABLE ONLY ulak.replayed
    ADD CONSTRAINT replayed_pkey PRIMARY KEY (pos, endpoint);
ALTER TABLE ONLY ulak.replays
    ADD CONSTRAINT replays_id_key UNIQUE (id);
ALTER TABLE ONLY ulak.replays
    ADD CONSTRAINT replays_pkey PRIMARY KEY (key);
ALTER TABLE ONLY ulak.retained
    ADD CONSTRAINT retained_pkey PRIMARY KEY (pos, tenant);
ALTER TABLE ONLY ulak.scheduled_deliveries
    ADD CONSTRAINT scheduled_deliveries_pkey PRIMARY KEY (pos, endpoint);
ALTER TABLE ONLY ulak.scheduled_events
    ADD CONSTRAINT scheduled_events_pkey PRIMARY KEY (pos, tenant);
ALTER TABLE ONLY ulak.sealing_keys
    ADD CONSTRAINT sealing_keys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY ulak.set_aside
    ADD CONSTRAINT set_aside_pkey PRIMARY KEY (id);
ALTER TABLE ONLY ulak.statistics
    ADD CONSTRAINT statistics_pkey PRIMARY KEY (endpoint, span, start);
ALTER TABLE ONLY ulak.tenants
    ADD CONSTRAINT tenants_pkey PRIMARY KEY (key);
CREATE INDEX answers_by_expiry ON ulak.answers USING btree (expires_at);
CREATE INDEX api_keys_by_age ON ulak.api_keys USING btree (created_at, key);
CREATE INDEX api_keys_by_tenant ON ulak.api_keys USING btree (tenant_id);
CREATE INDEX audit_by_tenant ON ulak.audit USING btree (tenant, tenant_id);
CREATE INDEX audit_by_tenant_id ON ulak.audit USING btree (tenant_id, at, key);
CREATE INDEX confirmations_by_age ON ulak.confirmations USING btree (sent_at);
CREATE INDEX confirmations_by_mailbox ON ulak.confirmations USING btree (mailbox, sent_at);
CREATE INDEX console_sessions_by_expiry ON ulak.console_sessions USING btree (expires_at);
CREATE UNIQUE INDEX contacts_by_tenant ON ulak.contacts USING btree (tenant, email);
CREATE INDEX endpoints_by_age ON ulak.endpoints USING btree (created_at, key);
CREATE UNIQUE INDEX endpoints_by_id ON ulak.endpoints USING btree (id, tenant, deleted_at);
CREATE INDEX endpoints_by_status ON ulak.endpoints USING btree (status, created_at, key) WHERE (status <> 'active'::text);
CREATE INDEX endpoints_by_tenant ON ulak.endpoints USING btree (tenant, deleted_at, created_at, key);
CREATE UNIQUE INDEX endpoints_by_uid ON ulak.endpoints USING btree (uid, tenant) WHERE (uid <> ''::text);
CREATE INDEX endpoints_deleted ON ulak.endpoints USING btree (deleted_at) WHERE (deleted_at > 0);
CREATE INDEX endpoints_failing ON ulak.endpoints USING btree (failing_since, key) WHERE (failing_since > 0);
CREATE INDEX endpoints_forwarding ON ulak.endpoints USING btree (forwarded_at) WHERE (forward_due > 0);
CREATE INDEX endpoints_pulled ON ulak.endpoints USING btree (deleted_at) WHERE (kind = 'pull'::text);
CREATE INDEX endpoints_stopped ON ulak.endpoints USING btree (stopped_at) WHERE (stopped_at > 0);
CREATE INDEX endpoints_unannounced ON ulak.endpoints USING btree (failing_since) WHERE ((failing_since > 0) AND (NOT announced) AND (status = 'active'::text) AND (deleted_at = 0));
CREATE INDEX endpoints_with_news ON ulak.endpoints USING btree (news_at) WHERE ((news_at > 0) AND (deleted_at = 0));
CREATE INDEX event_tags_by_tag ON ulak.event_tags USING btree (tag, pos, type);
CREATE INDEX event_tags_by_tenant ON ulak.event_tags USING btree (tenant, tag, pos);
CREATE INDEX event_tags_by_tenant_type ON ulak.event_tags USING btree (tenant, tag, type, pos);
CREATE INDEX events_ahead ON ulak.events USING btree (accepted_at, pos) WHERE (accepted_at <> 0);
CREATE UNIQUE INDEX events_by_id ON ulak.events USING btree (id, tenant);
CREATE INDEX events_by_pos ON ulak.events USING btree (pos);
CREATE INDEX events_by_tenant_type ON ulak.events USING btree (tenant, type, pos);
CREATE INDEX events_by_type ON ulak.events USING btree (type, pos);
CREATE INDEX events_moved ON ulak.events USING btree (first_pos) WHERE (first_pos <> 0);
CREATE INDEX events_without_payload ON ulak.events USING btree (tenant, ((pos + 0))) WHERE ((data IS NULL) AND (compressed IS NULL));
CREATE INDEX hand_outs_by_expiry ON ulak.hand_outs USING btree (endpoint, expires_at);
CREATE INDEX idempotency_keys_ahead ON ulak.idempotency_keys USING btree (accepted_at) WHERE (accepted_at <> 0);
CREATE INDEX idempotency_keys_by_pos ON ulak.idempotency_keys USING btree (pos);
CREATE INDEX lanes_by_owner ON ulak.lanes USING btree (owner, due_at);
CREATE INDEX mail_by_contact ON ulak.mail USING btree (tenant, contact, queued_at);
CREATE INDEX mail_by_due ON ulak.mail USING btree (due_at);
CREATE INDEX manual_retries_by_pos ON ulak.manual_retries USING btree (pos);
CREATE INDEX notices_by_age ON ulak.notices USING btree (gathering, noted_at, key);
CREATE INDEX notices_by_endpoint ON ulak.notices USING btree (endpoint, gathering);
CREATE INDEX outbox_by_tenant ON ulak.outbox USING btree (hashtextextended(tenant, (0)::bigint), "position");
CREATE INDEX outbox_by_xid ON ulak.outbox USING btree (xid);
CREATE INDEX outbox_set_aside_by_tenant ON ulak.outbox_set_aside USING btree (hashtextextended(tenant, (0)::bigint), row_id);
CREATE INDEX outbox_set_aside_to_erase ON ulak.outbox_set_aside USING btree (set_aside_at) WHERE ((retain_data >= '00:00:00'::interval) AND (data <> ''::text));
CREATE INDEX outcomes_by_endpoint ON ulak.outcomes USING btree (endpoint, pos);
CREATE INDEX outcomes_unsuccessful ON ulak.outcomes USING btree (status, pos, endpoint) WHERE (status <> 'succeeded'::text);
CREATE INDEX outcomes_unsuccessful_by_endpoint ON ulak.outcomes USING btree (endpoint, status, pos) WHERE (status <> 'succeeded'::text);
CREATE INDEX portal_links_by_expiry ON ulak.portal_links USING btree (expires_at);
CREATE INDEX portal_links_by_tenant ON ulak.portal_links USING btree (tenant, expires_at);
CREATE INDEX queue_by_chain ON ulak.queue USING btree (endpoint, ordering_key, due_at, pos) WHERE (ordering_key IS NOT NULL);
CREATE INDEX queue_by_due ON ulak.queue USING btree (endpoint, due_at, pos) WHERE ((due_at <> 0) AND (due_at <> '9223372036854775807'::bigint));
CREATE INDEX queue_by_pos ON ulak.queue USING btree (pos, endpoint) WHERE (tries >= 0);
CREATE INDEX queue_by_replay ON ulak.queue USING btree (replay, endpoint, tries) WHERE (replay IS NOT NULL);
CREATE INDEX queue_untried ON ulak.queue USING btree (endpoint, due_at, pos) WHERE ((tries = 0) AND (due_at <> 0) AND (due_at <> '9223372036854775807'::bigint));
CREATE INDEX replay_parts_by_endpoint ON ulak.replay_parts USING btree (endpoint);
CREATE INDEX replays_by_age ON ulak.replays USING btree (created_at, key);
CREATE INDEX replays_by_tenant ON ulak.replays USING btree (tenant);
CREATE INDEX replays_running ON ulak.replays USING btree (endpoint) WHERE (status = 'running'::text);
CREATE INDEX replays_undoing ON ulak.replays USING btree (key) WHERE undoing;
CREATE INDEX retained_by_due ON ulak.retained USING btree (due_at);
CREATE INDEX scheduled_deliveries_by_endpoint ON ulak.scheduled_deliveries USING btree (endpoint, pos) WHERE (due_at > 0);
CREATE INDEX scheduled_events_by_due ON ulak.scheduled_events USING btree (tenant, due_at, pos) WHERE (due_at > 0);
CREATE INDEX scheduled_events_by_tenant ON ulak.scheduled_events USING btree (tenant, pos) WHERE (due_at > 0);
CREATE INDEX set_aside_by_age ON ulak.set_aside USING btree (set_aside_at);
CREATE INDEX set_aside_by_tenant ON ulak.set_aside USING btree (tenant_id, id);
CREATE INDEX set_aside_to_erase ON ulak.set_aside USING btree (erase_at) WHERE (erase_at > 0);
CREATE INDEX statistics_by_age ON ulak.statistics USING btree (span, start);
CREATE INDEX tenants_by_age ON ulak.tenants USING btree (created_at, key);
CREATE UNIQUE INDEX tenants_by_external_id ON ulak.tenants USING btree (external_id) WHERE (external_id <> ''::text);
CREATE UNIQUE INDEX tenants_by_id ON ulak.tenants USING btree (id) WHERE (deleted_at = 0);
CREATE INDEX tenants_by_next_due ON ulak.tenants USING btree (next_due_at) WHERE ((next_due_at > 0) AND (deleted_at = 0));
CREATE UNIQUE INDEX tenants_by_uid ON ulak.tenants USING btree (uid) WHERE ((uid <> ''::text) AND (deleted_at = 0));
CREATE INDEX tenants_deleted ON ulak.tenants USING btree (deleted_at) WHERE (deleted_at > 0);
CREATE INDEX tenants_fanning_out ON ulak.tenants USING btree (fan_out_from) WHERE (fan_out_from > 0);
REVOKE ALL ON FUNCTION ulak.add_to_outbox(tenant text, type text, data text, id text, occurred_at timestamp with time zone, ordering_key text, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) FROM PUBLIC;
REVOKE ALL ON FUNCTION ulak.publish(tenant anyelement, type text, data json, id bigint, occurred_at timestamp with time zone, ordering_key anycompatible, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) FROM PUBLIC;
REVOKE ALL ON FUNCTION ulak.publish(tenant anyelement, type text, data json, id text, occurred_at timestamp with time zone, ordering_key anycompatible, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) FROM PUBLIC;
REVOKE ALL ON FUNCTION ulak.publish(tenant anyelement, type text, data json, id uuid, occurred_at timestamp with time zone, ordering_key anycompatible, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) FROM PUBLIC;
REVOKE ALL ON FUNCTION ulak.publish(tenant anyelement, type ulak.event_type, data jsonb, id bigint, occurred_at timestamp with time zone, ordering_key anycompatible, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) FROM PUBLIC;
REVOKE ALL ON FUNCTION ulak.publish(tenant anyelement, type ulak.event_type, data jsonb, id text, occurred_at timestamp with time zone, ordering_key anycompatible, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) FROM PUBLIC;
REVOKE ALL ON FUNCTION ulak.publish(tenant anyelement, type ulak.event_type, data jsonb, id uuid, occurred_at timestamp with time zone, ordering_key anycompatible, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) FROM PUBLIC;
REVOKE ALL ON FUNCTION ulak.publish(tenant text, type text, data json, id bigint, occurred_at timestamp with time zone, ordering_key anycompatible, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) FROM PUBLIC;
REVOKE ALL ON FUNCTION ulak.publish(tenant text, type text, data json, id text, occurred_at timestamp with time zone, ordering_key anycompatible, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) FROM PUBLIC;
REVOKE ALL ON FUNCTION ulak.publish(tenant text, type text, data json, id uuid, occurred_at timestamp with time zone, ordering_key anycompatible, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) FROM PUBLIC;
REVOKE ALL ON FUNCTION ulak.publish(tenant text, type ulak.event_type, data jsonb, id bigint, occurred_at timestamp with time zone, ordering_key anycompatible, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) FROM PUBLIC;
REVOKE ALL ON FUNCTION ulak.publish(tenant text, type ulak.event_type, data jsonb, id text, occurred_at timestamp with time zone, ordering_key anycompatible, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) FROM PUBLIC;
REVOKE ALL ON FUNCTION ulak.publish(tenant text, type ulak.event_type, data jsonb, id uuid, occurred_at timestamp with time zone, ordering_key anycompatible, channels text[], tags text[], retain_data interval, deliver_at timestamp with time zone) FROM PUBLIC;
REVOKE ALL ON FUNCTION ulak.publish_format_1(tenant text, type text, data json, id text, occurred_at timestamp with time zone, ordering_key text, channels text[], tags text[]) FROM PUBLIC;
