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
INSERT INTO ulak.api_keys VALUES (2934619804705502289, '01a2c2ea-fa2f-7a6a-9228-f8bbeb2af508', 'poller', '\xcd96fc5dbfd0c58bfa7c9b8f4f0cf0f9b1278b671f46142bd33258b68475a612', 'ulak_3N8C9e', '["webhooks:poll"]', 'pull', 'acme', 1798566509117035, 0, 0);
INSERT INTO ulak.api_keys VALUES (3166022398403614081, '01a2c2ea-fead-7b84-9a45-3ecd18c51e07', '', '\x8d6be14e67ef5601b4d4357e3a4e659b1b3c8350cd5f6593e221adee81f0d0a6', 'ulak_-o24PZ', '["webhooks:read"]', '', 'acme', 1798566510255052, 0, 0);
INSERT INTO ulak.api_keys VALUES (3848365610960580021, '01a2c2ea-fd41-7c7d-83b9-0102b1e3bad6', '', '\x6fb403c18eefb9052dc5fa9bec7b7337e63cb93ff1b76d67991de8d3d5115b56', 'ulak_8DtdMo', '["webhooks:manage"]', '', 'acme', 1798566509890623, 0, 1798566509906771);
INSERT INTO ulak.attempts VALUES (1798566509305034, 4248239003845084431, 1798566509317401, 954, false, 200, '', '', 'http://receiver.invalid/rich', NULL, false, 0);
INSERT INTO ulak.attempts VALUES (1798566509371311, 1043340375587354271, 1798566509374503, 196, false, 500, 'status', 'the receiver answered 500 Internal Server Error', 'http://receiver.invalid/dead', '\x6e6f74206e6f770a', false, 0);
INSERT INTO ulak.attempts VALUES (1798566509402770, 3132126768447767832, 1798566509417190, 497, false, 500, 'status', 'the receiver answered 500 Internal Server Error', 'http://receiver.invalid/retrying', '\x6e6f74206e6f770a', false, 0);
INSERT INTO ulak.attempts VALUES (1798566509500118, 2484951897853277673, 1798566509514345, 227, false, 200, '', '', 'http://receiver.invalid/replayed', NULL, false, 0);
INSERT INTO ulak.attempts VALUES (1798566509500118, 2484951897853277673, 1798566509595982, 298, false, 200, '', '', 'http://receiver.invalid/replayed', NULL, false, 0);
INSERT INTO ulak.audit VALUES (1798566508100676, 3918642464521820510, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'tenant.created', 'acme', '', '[{"field":"maxEndpoints","new":50},{"field":"name","new":"Acme Ş."},{"field":"publishRate","new":1000}]');
INSERT INTO ulak.audit VALUES (1798566508144570, 381616779442987530, 0, '', true, 'admin', 'api', true, 'event_type.created', 'order.paid', '', '[{"field":"deprecated","new":true},{"field":"description","new":"Paid"},{"field":"enforce","new":true},{"field":"example","redacted":true},{"field":"schema","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566508820592, 2914537326923818994, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.created', '2people', '2people', '[{"field":"events","new":["order.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"2people"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566508885272, 2310418374828928940, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'cloudevents', 'cloudevents', '[{"field":"events","new":["order.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"cloudevents"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566508894337, 3925087038018573830, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'github', 'github', '[{"field":"events","new":["order.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"github"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566508898669, 1440711268071314897, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'hummytummy', 'hummytummy', '[{"field":"events","new":["order.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"hummytummy"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566508908145, 1576040817668716794, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'simple', 'simple', '[{"field":"events","new":["order.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"simple"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566508914621, 1779902661321549357, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'standard', 'standard', '[{"field":"events","new":["order.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"standard"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566508927914, 807051181658928731, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'standard-ed25519', 'standard-ed25519', '[{"field":"events","new":["order.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"standard-ed25519"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566508945216, 490476520854463125, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'stripe', 'stripe', '[{"field":"events","new":["order.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"stripe"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566508957254, 1112873060842807576, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'svix', 'svix', '[{"field":"events","new":["order.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"svix"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566508961316, 4142780099763475332, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'svix-ed25519', 'svix-ed25519', '[{"field":"events","new":["order.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"svix-ed25519"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566508968621, 2777267369293237840, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'timestamped', 'timestamped', '[{"field":"events","new":["order.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"timestamped"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566508981683, 3070162281308042270, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'rich', 'rich', '[{"field":"alsoSecret","redacted":true},{"field":"alsoSignWith","new":"github"},{"field":"channels","new":["eu"]},{"field":"concurrency","new":3},{"field":"description","new":"It''s \"rich\""},{"field":"events","new":["invoice.*"]},{"field":"filter","new":"data.total > 1.0"},{"field":"headers","new":["X-Token"],"redacted":true},{"field":"kind","new":"push"},{"field":"ordered","new":true},{"field":"profile","new":"standard"},{"field":"rateLimit","new":99.5},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"timeout","new":"20s"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566508989502, 3757332748253516934, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'secret.changed', 'standard', 'standard', '[{"field":"previousSecrets","redacted":true},{"field":"secret","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566509003271, 3785587456840408268, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.created', '01a2c2ea-f9ca-7095-840a-c793c2493946', '01a2c2ea-f9ca-7095-840a-c793c2493946', '[{"field":"events","new":["never.sent"]},{"field":"kind","new":"push"},{"field":"oauth2","redacted":true},{"field":"profile","new":"standard"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"tls","redacted":true},{"field":"url","new":"https://erp.example/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566509010958, 75384231068367180, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'outbox', 'outbox', '[{"field":"events","new":["refund.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"github"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566509015573, 3661896836639187641, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'dead', 'dead', '[{"field":"events","new":["dead.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"standard"},{"field":"retry","new":{"maxAttempts":1}},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566509032795, 3376937019978308736, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'retrying', 'retrying', '[{"field":"events","new":["retrying.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"standard"},{"field":"retry","new":{"schedule":["1d"],"maxAttempts":3}},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566509038541, 2672206200216458375, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'disabled', 'disabled', '[{"field":"events","new":["never.sent"]},{"field":"kind","new":"push"},{"field":"profile","new":"standard"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566509044059, 4136272530887382607, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.updated', 'disabled', 'disabled', '[{"field":"status","old":"active","new":"disabled"},{"field":"statusReason","new":"manual"}]');
INSERT INTO ulak.audit VALUES (1798566509050408, 18645764108591825, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'paused', 'paused', '[{"field":"events","new":["invoice.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"standard"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566509057944, 3479407079553050281, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.updated', 'paused', 'paused', '[{"field":"status","old":"active","new":"paused"},{"field":"statusReason","new":"manual"}]');
INSERT INTO ulak.audit VALUES (1798566509068545, 554892452037751509, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'deleted', 'deleted', '[{"field":"events","new":["invoice.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"standard"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566509086922, 3422157809466987508, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.updated', 'deleted', 'deleted', '[{"field":"status","old":"active","new":"paused"},{"field":"statusReason","new":"manual"}]');
INSERT INTO ulak.audit VALUES (1798566509096297, 1004523628795193823, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'pull', 'pull', '[{"field":"events","new":["pull.*"]},{"field":"kind","new":"pull"},{"field":"profile","new":"standard"},{"field":"secret","redacted":true},{"field":"status","new":"active"}]');
INSERT INTO ulak.audit VALUES (1798566509117035, 454324653989955844, 2378360313059957421, 'acme', true, 'admin', 'api', true, 'key.created', '01a2c2ea-fa2f-7a6a-9228-f8bbeb2af508', '', '[{"field":"endpointId","new":"pull"},{"field":"name","new":"poller"},{"field":"permissions","new":["webhooks:poll"]}]');
INSERT INTO ulak.audit VALUES (1798566509124792, 2340235237052166438, 495390609742310721, 'globex', false, 'admin', 'svix', true, 'tenant.created', 'globex', '', '[{"field":"metadata.plan","new":"gold"},{"field":"name","new":"Globex"},{"field":"uid","new":"globex"}]');
INSERT INTO ulak.audit VALUES (1798566509135912, 64279321248911770, 495390609742310721, 'globex', false, 'admin', 'svix', true, 'endpoint.created', '01a2c2ea-fa4e-75b1-a6d1-dc6c3f07aa18', '01a2c2ea-fa4e-75b1-a6d1-dc6c3f07aa18', '[{"field":"events","new":["*"]},{"field":"kind","new":"push"},{"field":"metadata.a","new":"b"},{"field":"profile","new":"svix"},{"field":"readable","new":true},{"field":"secret","redacted":true},{"field":"status","new":"disabled"},{"field":"statusReason","new":"manual"},{"field":"uid","new":"main"},{"field":"url","new":"https://globex.example/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566509261941, 2690846230707367872, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'scripted', 'scripted', '[{"field":"events","new":["shaped.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"standard"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"transformation.code","redacted":true},{"field":"transformation.enabled","new":true},{"field":"transformation.setBy","new":"operator"},{"field":"transformation.variables","new":["GREETING"],"redacted":true},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566509279019, 2161102370096504377, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'batched', 'batched', '[{"field":"batch","new":{"maxEvents":10,"maxWait":"1s","maxBytes":1048576}},{"field":"events","new":["shaped.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"standard"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"successStatuses","new":[302]},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566509287329, 3814331870977468103, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'bucket', 'bucket', '[{"field":"config.bucket","new":"events"},{"field":"config.endpoint","new":"http://127.0.0.1:1"},{"field":"config.region","new":"auto"},{"field":"credentials","redacted":true},{"field":"events","new":["never.sent"]},{"field":"kind","new":"s3"},{"field":"profile","new":"standard"},{"field":"secret","redacted":true},{"field":"status","new":"active"}]');
INSERT INTO ulak.audit VALUES (1798566509291624, 2726115159625540150, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'contact.created', '01a2c2ea-faec-7bd5-938f-94ea14c95752', '', '[{"field":"confirmed","new":true},{"field":"email","redacted":true},{"field":"language","new":"tr"}]');
INSERT INTO ulak.audit VALUES (1798566509447073, 2834955263701207993, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.deleted', 'deleted', 'deleted', '[{"field":"events","old":["invoice.*"]},{"field":"kind","old":"push"},{"field":"profile","old":"standard"},{"field":"secret","redacted":true},{"field":"status","old":"paused"},{"field":"statusReason","old":"manual"},{"field":"url","old":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566509474313, 3337707266782838555, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'event.erased', '01a2c2ea-fb9f-7764-a80a-3b04d47e35f1', '', '[]');
INSERT INTO ulak.audit VALUES (1798566509494930, 1178296968120881183, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.created', 'replayed', 'replayed', '[{"field":"events","new":["replayed.*"]},{"field":"kind","new":"push"},{"field":"profile","new":"standard"},{"field":"secret","redacted":true},{"field":"status","new":"active"},{"field":"url","new":"http://receiver.invalid/…","redacted":true}]');
INSERT INTO ulak.audit VALUES (1798566509549248, 4158391341293525430, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'replay.started', '01a2c2ea-fbdc-7ce8-aad0-7acf3461a2de', 'replayed', '[{"field":"since","new":"2000-01-01T00:00:00Z"},{"field":"total","new":1},{"field":"which","new":"all"}]');
INSERT INTO ulak.audit VALUES (1798566509890623, 3904930968117524760, 2378360313059957421, 'acme', true, 'admin', 'api', true, 'key.created', '01a2c2ea-fd41-7c7d-83b9-0102b1e3bad6', '', '[{"field":"permissions","new":["webhooks:manage"]}]');
INSERT INTO ulak.audit VALUES (1798566509909027, 3054886251562295016, 2378360313059957421, 'acme', false, 'key:01a2c2ea-fd41-7c7d-83b9-0102b1e3bad6', 'api', false, 'contact.created', '01a2c2ea-fd56-7ac0-bd1d-7fdd08425c9c', '', '[{"field":"email","redacted":true},{"field":"language","new":"en"}]');
INSERT INTO ulak.audit VALUES (1798566509986688, 3020104553540023670, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'delivery.retried', '01a2c2ea-faf9-7022-bd1c-c438a834319d', 'rich', '[{"field":"eventId","new":"rich"},{"field":"eventType","new":"invoice.sent"}]');
INSERT INTO ulak.audit VALUES (1798566510033933, 3001999159501765603, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'replay.started', '01a2c2ea-fdba-7278-bfd5-d65754824945', 'dead', '[{"field":"since","new":"2000-01-01T00:00:00Z"},{"field":"total","new":1},{"field":"which","new":"failed"}]');
INSERT INTO ulak.audit VALUES (1798566510047089, 2073912716632859651, 4215350511216713345, 'ulak:operator', false, 'admin', 'api', true, 'endpoint.created', '01a2c2ea-fdde-7890-b2e2-67c01fad68f9', '01a2c2ea-fdde-7890-b2e2-67c01fad68f9', '[{"field":"events","new":["*"]},{"field":"kind","new":"pull"},{"field":"profile","new":"standard"},{"field":"secret","redacted":true},{"field":"status","new":"active"}]');
INSERT INTO ulak.audit VALUES (1798566510052185, 1716242955089570755, 2378360313059957421, 'acme', false, 'admin', 'api', true, 'endpoint.updated', 'paused', 'paused', '[{"field":"status","old":"paused","new":"disabled"}]');
INSERT INTO ulak.audit VALUES (1798566510064949, 101652436057755153, 1292015129476756656, 'leaving', false, 'admin', 'api', true, 'tenant.created', 'leaving', '', '[]');
INSERT INTO ulak.audit VALUES (1798566510068053, 3393106258515382346, 0, 'leaving', true, 'admin', 'api', true, 'tenant.deleted', 'leaving', '', '[]');
INSERT INTO ulak.audit VALUES (1798566510255052, 3282768694526397522, 2378360313059957421, 'acme', true, 'admin', 'api', true, 'key.created', '01a2c2ea-fead-7b84-9a45-3ecd18c51e07', '', '[{"field":"permissions","new":["webhooks:read"]}]');
INSERT INTO ulak.audit VALUES (1798566510376343, 3942678237936617777, 495390609742310721, 'globex', true, 'admin', 'svix', true, 'secret.read', '01a2c2ea-fa4e-75b1-a6d1-dc6c3f07aa18', '01a2c2ea-fa4e-75b1-a6d1-dc6c3f07aa18', '[]');
INSERT INTO ulak.blocked_prefixes VALUES ('auth.', true);
INSERT INTO ulak.bookmarks VALUES ('nats EVENTS ulak ', 1798566508156647, 1);
INSERT INTO ulak.compatibility VALUES (2, 2, '0.2.0');
INSERT INTO ulak.confirmations VALUES ('01a2c2ea-fd5c-7434-b290-dafa1caf9d58', '\xca12da5ebc2f75d6005a9b2c53af295d576a2944f283910aa1a9378869c649ba', 1798566509909027);
INSERT INTO ulak.contacts VALUES ('01a2c2ea-faec-7bd5-938f-94ea14c95752', 2378360313059957421, 'ops@acme.example', 'tr', 'BLQKL6XAQBP46ELOR6RC5TJSTX', 1798566509291624, 1798566509291624);
INSERT INTO ulak.contacts VALUES ('01a2c2ea-fd56-7ac0-bd1d-7fdd08425c9c', 2378360313059957421, 'new@acme.example', 'en', 'DW7MACQTW2Y6MNOVI5NWZGTVXA', 1798566509909027, 0);
INSERT INTO ulak.endpoints VALUES (3952845617548123849, 2378360313059957421, '2people', 'active', '', 1798566508820592, 0, 1798566508820592, 1798566508820592, 0, 1798566508820592, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/2people', '', 'a65334139b5e', '\xd48fc791cc29568eec8afdce2ceebec9de01240b7940dc9a20d148a69eb166ead293e33dde8841da8c0bfd73465fb2bdcfe62133283bafe9f6e53f97e240daca5d2321720fbf5ad8cef2fb2aae24da0d64fc51b048aba317d476', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["order.*"],"profile":"2people"}');
INSERT INTO ulak.endpoints VALUES (1346161207241010710, 2378360313059957421, 'cloudevents', 'active', '', 1798566508885272, 0, 1798566508885272, 1798566508885272, 0, 1798566508885272, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/cloudevents', '', 'a65334139b5e', '\x7af619f98766d70764ac6c77cd5c147c79a2c6752b70b76f013c2a892776771c6651c052c1a79f3609ebe1ec04e8e75a7b44df3a6e9655651b62cf534975ccefe9e997f0826677d83e11dba6740088af526833a047efb58da3d024', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["order.*"],"profile":"cloudevents"}');
INSERT INTO ulak.endpoints VALUES (1329524266041639751, 2378360313059957421, 'github', 'active', '', 1798566508894337, 0, 1798566508894337, 1798566508894337, 0, 1798566508894337, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/github', '', 'a65334139b5e', '\xa76c7d5b9d6bac60f6a429339e717de2756b9518ff231d7297b602c37415379650b7fa3d73a5897b98c520b6d07da3dda4a8d5f3e021ee9d340e93c5c42474512d176cdc7fc6d760cd5a6a12231db565e47fe44a81a3c26d8a077951b878e465c770dd86c51bbcaf48', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["order.*"],"profile":"github"}');
INSERT INTO ulak.endpoints VALUES (1063554022156339373, 2378360313059957421, 'hummytummy', 'active', '', 1798566508898669, 0, 1798566508898669, 1798566508898669, 0, 1798566508898669, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/hummytummy', '', 'a65334139b5e', '\x435632a6b6f8f3ba5dd6886d66f97b350a4df4b4c65991e04027b9c52b5ae721974d7c9fec7784bb2aee7f459d65cb020779167bc0091e312329bd76cb2cab19b80937fa1d5a6364dbcbfbedc8fb9c5b8038664e04711717', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["order.*"],"profile":"hummytummy"}');
INSERT INTO ulak.endpoints VALUES (2964691011354621232, 2378360313059957421, 'simple', 'active', '', 1798566508908145, 0, 1798566508908145, 1798566508908145, 0, 1798566508908145, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/simple', '', 'a65334139b5e', '\x812e17cc30d0a32b528d6903bca9eaea8431fd148b8f7b19d724e936eead859553793863a1a47af0d5921e57b915dc238f21526139aa568a6eb40e4853238a54b7c07dad797de339c196fcaf2429f76b5ef110a2559d5acf26370b3d8a50aee568a3912d6852c4ccdc', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["order.*"],"profile":"simple"}');
INSERT INTO ulak.endpoints VALUES (4248239003845084431, 2378360313059957421, 'rich', 'active', '', 1798566508981683, 0, 1798566508981683, 1798566508981683, 0, 1798566508981683, 0, 0, 0, 0, 1798566509327451, 0, 0, 'http://receiver.invalid/rich', '', 'a65334139b5e', '\x3b6afc2a6ae9dc0199388cd3f9c4318bae9b2416ba6f771f3ba2dd16c7bf0435014ca8ed27c6fbc4075878846d3b5dbfc9f84d596fc44e9011bafb4ff3225f1ae105ac30155e2f67f6dc2dc0b00418de350ab6a139e8f103c96cf16bab8d2daf1706606ffd182f135f6f2c232969c28deb623a1ed349b0956d92a11c4ec9ba11e900fd78934a070754161f80e0727ff29fb82fe8eaea552d2227816cac3d947f233247a8ce79a1a7349c', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["invoice.*"],"channels":["eu"],"filter":"data.total \u003e 1.0","description":"It''s \"rich\"","profile":"standard","alsoSignWith":"github","ordered":true,"timeout":20000000000,"concurrency":3,"rateLimit":99.5}');
INSERT INTO ulak.endpoints VALUES (2494710370205501182, 2378360313059957421, 'standard-ed25519', 'active', '', 1798566508927914, 0, 1798566508927914, 1798566508927914, 0, 1798566508927914, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/standard-ed25519', '', 'a65334139b5e', '\x32a341342b85c0d4e85848dee99dcf4f8f906a3703fcefecd24e97abca6f0141bc861335664034c4cffc0083ba3ef4d98c1d614c6bb7e411e75269b8b9bfce06a584db6af691c8fcd045905e245d0f40a868fc1cb5b3e9f33d78', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["order.*"],"profile":"standard-ed25519"}');
INSERT INTO ulak.endpoints VALUES (2873595259179280086, 2378360313059957421, 'stripe', 'active', '', 1798566508945216, 0, 1798566508945216, 1798566508945216, 0, 1798566508945216, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/stripe', '', 'a65334139b5e', '\x323ca0badfef789141425c9240f6aea3f2cb609eb60a804a389f954da0bf267c26d22cf9f3774acf3cb0593804add1216f9a644f8d3dc4ed4bc88dfd7237dd5a17afd283537fb20c97848a03c061273b58bc2f1c9beab4c9d138c4ed1b1af432e10d704f53aabb0709e84e14ccae7b', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["order.*"],"profile":"stripe"}');
INSERT INTO ulak.endpoints VALUES (4061875491983831222, 2378360313059957421, 'svix', 'active', '', 1798566508957254, 0, 1798566508957254, 1798566508957254, 0, 1798566508957254, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/svix', '', 'a65334139b5e', '\x72c056eab4b7e6b20fc53a6cdb12f06e31b4714719dc030f873fa5181ae0c6e386243549251101afa7438ae9a9da38b26d63dc70d4f81d1602a9a5c78f00e9d994c37c2997b2804a5f81c911cbd5f3de9b707e0cd73cf49b712142', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["order.*"],"profile":"svix"}');
INSERT INTO ulak.endpoints VALUES (699270799810839212, 2378360313059957421, 'svix-ed25519', 'active', '', 1798566508961316, 0, 1798566508961316, 1798566508961316, 0, 1798566508961316, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/svix-ed25519', '', 'a65334139b5e', '\x06c5db3eb49144754c2b44e5aa6a42cfc91936f255707ab4258886453ea9363b1572d8027724a43798252cde832df1f3ed3e22d606d3f71b7666489759f7f58f400b97d16f6bd6f7ceab43aabf07fd1bc5648f47db6004d563ee', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["order.*"],"profile":"svix-ed25519"}');
INSERT INTO ulak.endpoints VALUES (4558522781754135271, 2378360313059957421, 'timestamped', 'active', '', 1798566508968621, 0, 1798566508968621, 1798566508968621, 0, 1798566508968621, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/timestamped', '', 'a65334139b5e', '\xcb44bf797f37df24c43ae9a0192e2535d733c04ca863094439d1de1096e0a23e301ec67217146862dff2d8039284beb76f57a80d5ebcbde6762be4ab8d3b88ad5e0aa2a7557f9bc0a23a970cd69418b0678f83a6f97a570c0281b7eacc2ecd50b80672b21be8c9de85', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["order.*"],"profile":"timestamped"}');
INSERT INTO ulak.endpoints VALUES (2484951897853277673, 2378360313059957421, 'replayed', 'active', '', 1798566509494930, 0, 1798566509494930, 1798566509494930, 0, 1798566509494930, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/replayed', '', 'a65334139b5e', '\x1d95c7758fef33ab270a8f6bb21af6bb3819c7bca5067d4c3e283c15fe697de13672a6c489c3e0753a0b198b19cc4529a6751413d6cf0d8f163dab32f8b84f51b0fb4103c29619ec47774fcabeee18e0ced241c711be8ec47afd7a', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["replayed.*"],"profile":"standard"}');
INSERT INTO ulak.endpoints VALUES (1062951633726272910, 2378360313059957421, 'standard', 'active', '', 1798566508914621, 0, 1798566508914621, 1798566508989502, 0, 1798566508914621, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/standard', '', 'a65334139b5e', '\x62c30cea0ec9931c03c694d8c03256320d5900ae8015a8fb88357e54502200939cba387cf98faa3272a81dbf06bb7eb610ac19dc06176ac06657e11c2341ad590bd0def6d30f2d6bb582645d7a71103de77a9bdc33b7c4052d2dc90d87922a244e2197c90db6bcd0b183fab0ff6605cd3274dc396803139bb587c31a8d52c7fd445c5e61ea9eda6e623794c777f2af78ea6cae7e2e3dccc895d396162bf159b8c47fa59a2239520c09c21db1eeb22fd87d2715d89002971051fa4a1fed29483ac00a04d16af32b06603dfcb5912201373d23', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["order.*"],"profile":"standard"}');
INSERT INTO ulak.endpoints VALUES (616181006014450855, 2378360313059957421, 'bucket', 'active', '', 1798566509287329, 0, 1798566509287329, 1798566509287329, 0, 1798566509287329, 0, 0, 0, 0, 0, 0, 0, 's3://127.0.0.1:1/events', '', 'a65334139b5e', '\x8042f069b1ef888da5b6834b77b91c1ce911112d912e2884a8402143509a850e603b81807e215f8224303a897fe5e375dc892d5b4d1bec2ff595605055cbc995bd02f2f02f665affaf984111e4f940c289a99c520f7ec26b395a7174292b48ac589f3ae9bf34c7e97ea525ab928849412f1c6f0f6bcbdb86968b304e5d0da4a48de4e7bc6ea7b49eb329c42b4eecd37d8086bd79d121487fb2c859b3cd14', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 's3', '{"config":{"bucket":"events","endpoint":"http://127.0.0.1:1","region":"auto"},"events":["never.sent"],"profile":"standard"}');
INSERT INTO ulak.endpoints VALUES (2219391770962537270, 2378360313059957421, '01a2c2ea-f9ca-7095-840a-c793c2493946', 'active', '', 1798566509003271, 0, 1798566509003271, 1798566509003271, 0, 1798566509003271, 0, 0, 0, 0, 0, 0, 0, 'https://erp.example/hooks', '', 'a65334139b5e', '\xd1d48fe6672f6783c3bb6f134dc86f6c7a1f5570eb77954635f40d85b03bfdf61c3f600ae00202f0d07a9649f26114c190a5a7f9d5956082b073b0fc5a73c4f2696fc478ee4e61f0cb7f92679f86e4be3b75efedbb3f093eac678feeae81e0410758d248837a24d0df949d7517d44154f4745906a6940d9785f9e2d5624e24e94dc79b606a3eca982aca07f11c7eddeb4ccf9ade2ca19108579b472d8cfdaa0d67ed19d558c94d7e637a8fcedb81ceca9915e12406e54f04db220e75e4659d9676ce83a10f35ddbeaecd7454eedaf4ab3bacc41de71781b220b1d9983aee4f51a9f253ecdccf182a0ed61cc6abf196e73472c2619d3561ef878f49a5ce095bbc825c4c42da0c1954386bbc1bf1990a7b7f7dbc0ffab03eda0cebc0dfc54941fd55e0d7353977327ca702dbb05b8cab4ac33f59de93eaf5371a9cc61064002b79a160662604d9698186546da6ba99a4122e14f22182337575bec416d49735d404284bdb54ce1eb1b85b58e60e3870285c7d8fa8adefecd3acf5ffc4fe468faa2d3e0d1f9437a8c0d447189602af1082185981edab957ca3afa3b829dd6a76beee54e8637207c0150c0b1d8f059801a0130612719ebecd711048af2156919ab7548bf5e4c294bbb15c3dc50ab262ae76305cc43ee4e621ddc1aeb4a8f136f49fecbc1b2498826474a9922512ca3493eba729cd4815bd60e248ce0968259217a3843becb61787a7e5d31ce32fd58021963b031fca2dc847e3b24692a5b1dbbb20a4d6089c888b492257968da8e3e3593dca0f4225a6f6786580aa468d1c905cd89b6a45fb27237dea40b31751f6f3f008072498c483a3a861efeea9fd30efbe0f8df6e7e9a73463f7c54dacf62b25f59cb0fa0ce58763b1134cac4afd455f6bead3dedc33915c664c6cd833da97d4d18bb79e440ae6e7a692fb018f5ffcb5dcd756d1826bd049c1594afdbebf01bc3786877e55b521aefde3fa94cc0c47e2b82f81667c2c93086915c0acea940772ef644b7549e4963f55a7fd5356aeeab7bb8b1971a164c01c4e35cf7a070aea2c0a08a1186ed9be38ffc3fbac03051eb35cd0cc55361dff35aa5a4571317e9db46f98ef88f753daff3e97526119d7ac4499f332f6e2b7b5240fd66c13f80b8a5566216cf07ece2c13150766c559400a2057c398d790f33fc7c1d6622937036023c0b1aa09ac24c0e91a478eaf7693ab0b4fcf6ed486dd2e6bba2f6bc6bb43f34c6a3eab404a4bc554f492ecd82152f3a909cd6bba6b2fb1297cf6c344dd785bb4c037867206ed07ec8ef97c9e8ea1588130c23323c4ef0753382b16643663e541a9c4a3c16c3ebd97ece9db96101d28aab6492c431cdd4023a8bb9f5bc122ec16b3e15158640beb0b38dfce0141f16ba00fabad57900fb0bd99481754760d0760f117ebad8053cc408d131934f8111be41899eea5f65961705163c98b774e9b7487fb9850df49df929ab497aa4a7929b23b074e0a0c3ca75d4601c3da3fb33a5bcc456cd7e3cf9a13469d9f4393ed0f0810d69fbd3942b387e9af490027aaf32171fb074c76548277255058a4ae9a683c07d0cd729e6bbb1fc276afce40886cb0ca6fc097c8e2c9bf40d46e4df2c4a6dc31f5d84301aee6804bce9a51217aca282836c32f0b1779870493f70c1883bd98eec6a4692685bda4ae0819785c7c64e28b092caa5511482bc2391290becb91211326e51bf1fc6855e6de6e1d01caebbf8a507b2f4989385ef3e8010df0abb230ae1b9a10f9236df4f384477f5267136d3e9aee301a5b5a358f182805a8e4793cf6959e8e11094d5db6d863a7ca21eacae50bb16e4a8b7bd9d2fbc1e839f7e74afa260eb758389b4bc0412338c06b8e743502b81e52f77278076940af9cb2e035e7', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["never.sent"],"profile":"standard"}');
INSERT INTO ulak.endpoints VALUES (3848065796208847641, 2378360313059957421, 'outbox', 'active', '', 1798566509010958, 0, 1798566509010958, 1798566509010958, 0, 1798566509010958, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/outbox', '', 'a65334139b5e', '\xb5c00f47b80659edacfdf9204d3f491dcf87a70d27d7b567c43478aca4fa733c620aca87efde1379e306ab32eecd4bee75c953e0f1b7668563965627a193abb55761719ea363b0c191c201d9f09e3d84832346396c073aa901946a0e5b09d61ca3477449207fac6b12', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["refund.*"],"profile":"github"}');
INSERT INTO ulak.endpoints VALUES (3132126768447767832, 2378360313059957421, 'retrying', 'active', '', 1798566509032795, 0, 1798566509032795, 1798566509032795, 0, 1798566509032795, 1, 1798566509417778, 1798566509402770, 0, 0, 0, 0, 'http://receiver.invalid/retrying', '', 'a65334139b5e', '\xa8d1b7827502ab9aa3f0aadeacb330750eda92756e3aa294d24c9f63aa8f21c31735ff95c9bd393263378002dc8c477e09ab2cbfe6fb6a21cd124480a031dba0a521cad5cfd51a28cf2c0a7241a31ff5e63226c17bbce1b0942e09', 0, 0, 0, 0, 0, 0, 'status', 500, false, 0, 0, 0, 0, '', 'push', '{"events":["retrying.*"],"profile":"standard","retry":{"schedule":["1d"],"maxAttempts":3}}');
INSERT INTO ulak.endpoints VALUES (3723937193505363833, 2378360313059957421, 'disabled', 'disabled', 'manual', 1798566509044059, 1798566509044059, 1798566509038541, 1798566509044059, 0, 1798566509038541, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/disabled', '', 'a65334139b5e', '\xd5499afb8d3c66eac60acbcb6a8867f3d113c41dee70d0940de11cb038c851353a22c1a0ee14f6e4c4f91d61fc1c0a9807d8298de51931cdb720e1785cea91af363b78ca430d86f444643262ad490c26162d5985b300e434675b21', 0, 0, 0, 0, 0, 0, '', 0, false, 1798566509044059, 0, 0, 0, '', 'push', '{"events":["never.sent"],"profile":"standard"}');
INSERT INTO ulak.endpoints VALUES (692455699946671700, 2378360313059957421, 'pull', 'active', '', 1798566509096297, 0, 1798566509096297, 1798566509096297, 0, 1798566509096297, 0, 0, 0, 0, 0, 0, 0, '', '', 'a65334139b5e', '\x116531fa9151db2becabb473fed603d951af585a5e4da8ce7ecc6be98b4342eed0dfbe96380d1e0cbfe41569bbc2538575cc475ac458bc84d9197b8607fe812581f0a8e962420b79f0512667b3d36af86727867848bad6645d47c8', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'pull', '{"events":["pull.*"],"profile":"standard"}');
INSERT INTO ulak.endpoints VALUES (170166155694009229, 495390609742310721, '01a2c2ea-fa4e-75b1-a6d1-dc6c3f07aa18', 'disabled', 'manual', 1798566509135912, 1798566509135912, 1798566509135912, 1798566509135912, 0, 1798566509135912, 0, 0, 0, 0, 0, 0, 0, 'https://globex.example/hooks', 'main', 'a65334139b5e', '\xade8901524ed9f3a00616cc9a15a28866867efa596ee3efbb4850d42251fc2b0c4ababa062d5298a3d33326e0fb8dcd19e316afc1d3edf3f8e758a7885b94143e1ddd93916aeda13a37690fa8584c21251ca867bc1794a951c5230', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["*"],"metadata":{"a":"b"},"profile":"svix","readable":true}');
INSERT INTO ulak.endpoints VALUES (1858054312167656854, 2378360313059957421, 'scripted', 'active', '', 1798566509261941, 0, 1798566509261941, 1798566509261941, 0, 1798566509261941, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/scripted', '', 'a65334139b5e', '\x57575ef49f423522531460030c0539f9cd7ffe834839dfd1a15c8b9eb32dc56cc5ed12fccb6a1d3898fdb859697ac9ce321ad314563e004cb1a6c7e91196e780fb99df3d5a935f665a964868513be74094c12415f7540b7da5977ae6b206425ff7aa6d097874c60e93f473c35572dbcf4a58be09457117a35b6f491bd0', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["shaped.*"],"profile":"standard","transformation":{"code":"function handler(w) { w.payload = {text: w.env.GREETING, data: w.payload.data}; return w }","enabled":true,"byOperator":true,"changedAt":"2026-12-29T17:48:29.25803034Z"}}');
INSERT INTO ulak.endpoints VALUES (718656824860078140, 2378360313059957421, 'batched', 'active', '', 1798566509279019, 0, 1798566509279019, 1798566509279019, 0, 1798566509279019, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/batched', '', 'a65334139b5e', '\x380ffed7e1fce3e41952e156ed42428a365a56417c70fcbb291ff899939b060d481ee67cac87f8b00800205f836b187ef9b94fafbb00e37292bc3d5017d35798b0498203f652ca277d0e6dd8329b098e176a43fbfedb32b4434533', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'push', '{"events":["shaped.*"],"profile":"standard","successStatuses":[302],"batch":{"maxEvents":10,"maxWait":"1s","maxBytes":1048576}}');
INSERT INTO ulak.endpoints VALUES (1043340375587354271, 2378360313059957421, 'dead', 'active', '', 1798566509015573, 0, 1798566509015573, 1798566509015573, 0, 1798566509015573, 1, 1798566509374804, 1798566509371311, 0, 0, 0, 0, 'http://receiver.invalid/dead', '', 'a65334139b5e', '\x4ce449786e966021a18c4236977988c225c1da38b5fec026df3937709ec25da547be71a5fc4cc4c55acb45a20468ffc2f360305d691ee7745655ed9699bc6b8c9ccecb4328be8a275a2f8b3276367288d292f6867711bcf79fac62', 0, 0, 0, 0, 0, 0, 'status', 500, false, 1798566509375088, 0, 0, 1798566509375088, '', 'push', '{"events":["dead.*"],"profile":"standard","retry":{"maxAttempts":1}}');
INSERT INTO ulak.endpoints VALUES (523744339704072233, 2378360313059957421, 'deleted', 'paused', 'manual', 1798566509086922, 0, 1798566509068545, 1798566509086922, 1798566509447073, 1798566509068545, 0, 0, 0, 0, 0, 0, 0, '', '', '', NULL, 0, 0, 0, 0, 0, 0, '', 0, false, 1798566509086922, 0, 0, 0, '', 'push', '');
INSERT INTO ulak.endpoints VALUES (4119645038976936836, 4215350511216713345, '01a2c2ea-fdde-7890-b2e2-67c01fad68f9', 'active', '', 1798566510047089, 0, 1798566510047089, 1798566510047089, 0, 1798566510047089, 0, 0, 0, 0, 0, 0, 0, '', '', 'a65334139b5e', '\xedb935f3707b41f7cc197a6f1d62428a02a6801ce7f6b5fd0bcdd34acbb9b4576db85be7b32c0581535b03bfab5f89c33c9492926e8c6ea4a93caf819e40431530785b7bdd1f22fd4542a20bc136b5c80c7daf2631546bfe586f9c', 0, 0, 0, 0, 0, 0, '', 0, false, 0, 0, 0, 0, '', 'pull', '{"events":["*"],"profile":"standard"}');
INSERT INTO ulak.endpoints VALUES (4419814013295583913, 2378360313059957421, 'paused', 'disabled', 'manual', 1798566510052185, 1798566509057944, 1798566509050408, 1798566510052185, 0, 1798566509050408, 0, 0, 0, 0, 0, 0, 0, 'http://receiver.invalid/paused', '', 'a65334139b5e', '\xabfb19de8aeb4dd7cea3efa997bca6196f396e9ac21dfc903d54833dc40e61e2eb4dbc2a74acbbf300732d96fb27194b31ebf4748a9bbe3d57aec32abe6bb7a44031b6f82987c4f0992250a835f065c16e41f4124e216155e2c6fe', 0, 0, 0, 0, 0, 0, '', 0, false, 1798566509057944, 0, 0, 0, '', 'push', '{"events":["invoice.*"],"profile":"standard"}');
INSERT INTO ulak.event_tags VALUES (1798566509305034, 2378360313059957421, 'invoice:7', 'invoice.sent');
INSERT INTO ulak.event_tags VALUES (1798566509305034, 2378360313059957421, 'müşteri', 'invoice.sent');
INSERT INTO ulak.event_types VALUES (3598850009853261712, 'order.paid', 'Paid', '\x7b22746f74616c223a317d', '\x7b2274797065223a226f626a656374227d', NULL, true, true, false, '', 1798566508144570, 1798566508144570, '', '');
INSERT INTO ulak.events VALUES (1798566509154166, 495390609742310721, 1798566509154166, 'msg_5INV3BIZVLEIZEWME4ISGFUDR3S', 'order.paid', 1798566509154166, 0, '', '', '', '', '{"170166155694009229":"endpoint_disabled"}', '', 'own-id', false, '', '\xea224209616c7c5e47de8279c1030d2230ec76b729d8089e51989e1970e68a6d', '\x7b22746f74616c223a377d', 0, 0, '', 0, 0, 0, 0, NULL);
INSERT INTO ulak.events VALUES (1798566509305034, 2378360313059957421, 1798566509305034, 'rich', 'invoice.sent', 1767225600123456, 2, 'invoice-7', '["eu"]', '["invoice:7","müşteri"]', '["rich","paused"]', '', '', '', false, '', '\x792e54631d2dc391a8a7762f42dff3d81403630c555dfb4842935444cbb21f37', '\x7b22746f74616c223a20312e31302c202262223a223cc59f3e5c753030653927222c202261223a31323334353637383930313233343536373839307d', 0, 0, '', 0, 0, 0, 0, NULL);
INSERT INTO ulak.events VALUES (1798566509371311, 2378360313059957421, 1798566509371311, 'dead', 'dead.event', 1798566509371311, 1, '', '', '', '', '', '', '', false, '', '\x2e9cf8b2a49b5290e77057324022ab6a44136fa355b3678a1146ad16f7e8649e', '\x7b7d', 0, 0, '', 0, 0, 0, 0, NULL);
INSERT INTO ulak.events VALUES (1798566509402770, 2378360313059957421, 1798566509402770, 'retrying', 'retrying.event', 1798566509402770, 1, '', '', '', '', '', '', '', false, '', '\x4bd2499b13d8f385aa57aac1832ddbc444136fa355b3678a1146ad16f7e8649e', '\x7b7d', 0, 0, '', 0, 0, 0, 0, NULL);
INSERT INTO ulak.events VALUES (1798566509441402, 2378360313059957421, 1798566509441402, '01a2c2ea-fb80-76d1-886f-566fb1d5783d', 'auth.login', 1798566509441402, 0, '', '', '', '', '', 'auth.', '', false, '', NULL, NULL, 0, 0, '', 0, 0, 0, 0, NULL);
INSERT INTO ulak.events VALUES (1798566509445178, 2378360313059957421, 1798566509445178, 'canceled', 'invoice.sent', 1798566509445178, 1, '', '', '', '["deleted"]', '', '', '', false, '', '\x7bd03d83dca1cfde49ee30ee75a424aa44136fa355b3678a1146ad16f7e8649e', '\x7b7d', 0, 0, '', 0, 0, 0, 0, NULL);
INSERT INTO ulak.events VALUES (1798566509472517, 2378360313059957421, 1798566509472517, '01a2c2ea-fb9f-7764-a80a-3b04d47e35f1', 'invoice.sent', 1798566509472517, 1, '', '', '', '["paused"]', '', '', '', false, '', NULL, NULL, 0, 0, '', 0, 0, 0, 0, NULL);
INSERT INTO ulak.events VALUES (1798566509500118, 2378360313059957421, 1798566509500118, '01a2c2ea-fbba-74d8-b20c-4dffa0b111bb', 'replayed.event', 1798566509500118, 1, '', '', '', '', '', '', '', false, '', NULL, '\x7b7d', 0, 0, '', 0, 0, 0, 0, NULL);
INSERT INTO ulak.events VALUES (1798566509863228, 2378360313059957421, 1798566509863228, 'compressed', 'shaped.event', 1798566509863228, 2, '', '', '', '', '', '', '', false, '', '\xad550e283356d5fe58ca4336341bd667de0c3cdf2ae68f6f21bc1dd5ac68882e', NULL, 0, 2592000000000, '', 0, 0, 0, 881, '\x28b52ffd4400710295010084027b226e6f7465223a226c6f6e6720656e6f75676820746f20626520636f6d7072657373656420227d015416052d360a026ae7affc');
INSERT INTO ulak.events VALUES (1798566509879798, 2378360313059957421, 0, 'scheduled', 'shaped.event', 1827510509000000, 2, '', '', '', '', '', '', '', false, '', '\xe89eec6b53f7de857a2caf46d062619d44136fa355b3678a1146ad16f7e8649e', '\x7b7d', 0, 0, '', 1827510509000000, 0, 0, 0, NULL);
INSERT INTO ulak.events VALUES (1798566509929239, 2378360313059957421, 1798566509929239, 'pending', 'order.paid', 1798566509929239, 11, '', '', '', '', '', '', '', false, '', '\xcfc1eedcc6061e913797aa939c90575e1403630c555dfb4842935444cbb21f37', '\x7b22746f74616c223a20312e31302c202262223a223cc59f3e5c753030653927222c202261223a31323334353637383930313233343536373839307d', 0, 0, '', 0, 0, 0, 0, NULL);
INSERT INTO ulak.events VALUES (1798566509931967, 2378360313059957421, 1798566509931967, 'handed-out', 'pull.event', 1798566509931967, 1, '', '', '', '', '', '', '', false, '', '\xedb7c52d18aeec410cd4a4a4c4810dbb44136fa355b3678a1146ad16f7e8649e', '\x7b7d', 0, 0, '', 0, 0, 0, 0, NULL);
INSERT INTO ulak.hand_outs VALUES (692455699946671700, 1798566509931967, 1798566509949308, 1798566510949308, false, 0);
INSERT INTO ulak.idempotency_keys VALUES (1798566509445178, 2378360313059957421, 'once', '\x7bd03d83dca1cfde49ee30ee75a424aa44136fa355b3678a1146ad16f7e8649e', 'canceled', 1, '', 0);
INSERT INTO ulak.lanes VALUES (3132126768447767832, 'acme', 0, 1798648916709068, 1798566509402770, 0);
INSERT INTO ulak.lanes VALUES (718656824860078140, 'acme', 0, 1798566509863228, 1798566509863227, 0);
INSERT INTO ulak.lanes VALUES (1858054312167656854, 'acme', 0, 1798566509863228, 1798566509863227, 0);
INSERT INTO ulak.lanes VALUES (699270799810839212, 'acme', 0, 1798566509929239, 1798566509929238, 0);
INSERT INTO ulak.lanes VALUES (1062951633726272910, 'acme', 0, 1798566509929239, 1798566509929238, 0);
INSERT INTO ulak.lanes VALUES (1063554022156339373, 'acme', 0, 1798566509929239, 1798566509929238, 0);
INSERT INTO ulak.lanes VALUES (1329524266041639751, 'acme', 0, 1798566509929239, 1798566509929238, 0);
INSERT INTO ulak.lanes VALUES (1346161207241010710, 'acme', 0, 1798566509929239, 1798566509929238, 0);
INSERT INTO ulak.lanes VALUES (2494710370205501182, 'acme', 0, 1798566509929239, 1798566509929238, 0);
INSERT INTO ulak.lanes VALUES (2873595259179280086, 'acme', 0, 1798566509929239, 1798566509929238, 0);
INSERT INTO ulak.lanes VALUES (2964691011354621232, 'acme', 0, 1798566509929239, 1798566509929238, 0);
INSERT INTO ulak.lanes VALUES (3952845617548123849, 'acme', 0, 1798566509929239, 1798566509929238, 0);
INSERT INTO ulak.lanes VALUES (4061875491983831222, 'acme', 0, 1798566509929239, 1798566509929238, 0);
INSERT INTO ulak.lanes VALUES (4558522781754135271, 'acme', 0, 1798566509929239, 1798566509929238, 0);
INSERT INTO ulak.lanes VALUES (4248239003845084431, 'acme', 0, 1798566509986688, 0, 1);
INSERT INTO ulak.lanes VALUES (4419814013295583913, 'acme', 0, 1798566510052185, 0, 1);
INSERT INTO ulak.mail VALUES (792503367852154253, 2378360313059957421, '01a2c2ea-fd56-7ac0-bd1d-7fdd08425c9c', 1798566509909027, 1798566509909027, '');
INSERT INTO ulak.manual_retries VALUES (4248239003845084431, 1391716626149219956, 1798566509305034, 1798566509986688);
INSERT INTO ulak.migrations VALUES (1, 0, true, '2026-12-30 00:48:27.85498');
INSERT INTO ulak.migrations VALUES (2, 1, true, '2026-12-30 00:48:27.86454');
INSERT INTO ulak.migrations VALUES (3, 2, true, '2026-12-30 00:48:27.938218');
INSERT INTO ulak.notices VALUES (2941516535413811048, 4419814013295583913, 'ulak.endpoint.disabled', false, 1798566510052185, '{"tenantId":"","endpointId":"","reason":"manual"}');
INSERT INTO ulak.outbox OVERRIDING SYSTEM VALUE VALUES (2, '848', '2026-12-30 00:48:30.245633+07', 'acme', 'refund.made', '{"n": 1.0}', '01a2c2ea-fea5-7279-8d1f-9d9207714540', NULL, NULL, NULL, '{outbox}', NULL, NULL);
INSERT INTO ulak.outbox_format VALUES (1, 1);
INSERT INTO ulak.outbox_format VALUES (2, 2);
INSERT INTO ulak.outbox_lease VALUES (true, '', '-infinity');
INSERT INTO ulak.outbox_set_aside VALUES ('01a2c2ea-fc6e-78d8-a922-c0df811fa7ed', '2026-12-30 00:48:29.678716+07', 'invalid_event_type', 'type must be an event type without a space, such as order.created, not "not a type"', '2026-12-30 00:48:29.635796+07', 'acme', 'not a type', '{}', '01a2c2ea-fc43-731c-9ca7-1fb455e7d39b', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO ulak.outcomes VALUES (1798566509305034, 4248239003845084431, 'succeeded', '', 1798566509349809);
INSERT INTO ulak.outcomes VALUES (1798566509371311, 1043340375587354271, 'failed', 'attempts_exhausted', 1798566509375088);
INSERT INTO ulak.outcomes VALUES (1798566509445178, 523744339704072233, 'canceled', 'endpoint_deleted', 1798566509447073);
INSERT INTO ulak.outcomes VALUES (1798566509472517, 4419814013295583913, 'canceled', 'erased', 1798566509474313);
INSERT INTO ulak.outcomes VALUES (1798566509500118, 2484951897853277673, 'succeeded', '', 1798566509596834);
INSERT INTO ulak.queue VALUES (4419814013295583913, 1798566509305034, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (3132126768447767832, 1798566509402770, 1798648916709068, 1, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (718656824860078140, 1798566509863228, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (1858054312167656854, 1798566509863228, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (699270799810839212, 1798566509929239, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (1062951633726272910, 1798566509929239, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (1063554022156339373, 1798566509929239, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (1329524266041639751, 1798566509929239, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (1346161207241010710, 1798566509929239, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (2494710370205501182, 1798566509929239, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (2873595259179280086, 1798566509929239, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (2964691011354621232, 1798566509929239, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (3952845617548123849, 1798566509929239, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (4061875491983831222, 1798566509929239, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (4558522781754135271, 1798566509929239, 0, 0, 0, NULL, 0, NULL);
INSERT INTO ulak.queue VALUES (692455699946671700, 1798566509931967, 1798566510949308, 1, 0, NULL, 0, NULL);
INSERT INTO ulak.replay_parts VALUES (1151898303660902548, 1043340375587354271, 946684799999999, 946684799999999, 0, 1, 0, 0, true);
INSERT INTO ulak.replayed VALUES (1798566509500118, 2484951897853277673, 3865575300552896954, 1798566509549248, '{"status":"succeeded","at":1798566509515044}');
INSERT INTO ulak.replays VALUES (3865575300552896954, '01a2c2ea-fbdc-7ce8-aad0-7acf3461a2de', 2378360313059957421, 2484951897853277673, 'replayed', 'all', 946684800000000, 0, 'completed', 1, 1, 1798566509500118, 1798566509549248, 1798566509565767, '{"endpointIds":["replayed"]}', 1, 0, 0, false);
INSERT INTO ulak.replays VALUES (1151898303660902548, '01a2c2ea-fdba-7278-bfd5-d65754824945', 2378360313059957421, 1043340375587354271, 'dead', 'failed', 946684800000000, 0, 'running', 1, 0, 1798566509931967, 1798566510033933, 1798566510033933, '{"endpointIds":["dead"],"keepPaused":true}', 1, 0, 0, false);
INSERT INTO ulak.retained VALUES (1798566509863228, 2378360313059957421, 1801158509863228);
INSERT INTO ulak.scheduled_deliveries VALUES (1798566509879798, 718656824860078140, 1827510509000000);
INSERT INTO ulak.scheduled_deliveries VALUES (1798566509879798, 1858054312167656854, 1827510509000000);
INSERT INTO ulak.scheduled_events VALUES (1798566509879798, 2378360313059957421, 1827510509000000);
INSERT INTO ulak.sealing_keys VALUES ('a65334139b5e');
INSERT INTO ulak.set_aside VALUES ('01a2c2ea-f518-71d8-b9e9-849630e1522c', 'nats', 'acme', '01a2c2ea-f518-71d8-b9e9-849630e1522c', 'not a type', '
', 'invalid_event_type', 'type must be an event type without a space, such as order.created, not "not a type"', 1798566507800120, 1798566508173012, 0, '\x7b2274656e616e744964223a2261636d65222c2274797065223a226e6f7420612074797065222c2264617461223a7b7d7d');
INSERT INTO ulak.statistics VALUES (1043340375587354271, 60000000, 1798566480000000, 0, 1, 1, 196, 196);
INSERT INTO ulak.statistics VALUES (1043340375587354271, 3600000000, 1798563600000000, 0, 1, 1, 196, 196);
INSERT INTO ulak.statistics VALUES (3132126768447767832, 60000000, 1798566480000000, 0, 1, 1, 497, 497);
INSERT INTO ulak.statistics VALUES (3132126768447767832, 3600000000, 1798563600000000, 0, 1, 1, 497, 497);
INSERT INTO ulak.statistics VALUES (2484951897853277673, 60000000, 1798566480000000, 2, 0, 2, 525, 298);
INSERT INTO ulak.statistics VALUES (2484951897853277673, 3600000000, 1798563600000000, 2, 0, 2, 525, 298);
INSERT INTO ulak.statistics VALUES (4248239003845084431, 60000000, 1798566480000000, 1, 0, 1, 954, 954);
INSERT INTO ulak.statistics VALUES (4248239003845084431, 3600000000, 1798563600000000, 1, 0, 1, 954, 954);
INSERT INTO ulak.tenants VALUES (1292015129476756656, 'leaving', 2746005640498341664, '', NULL, NULL, '', '', 0, 1798566510064949, 0, 0, 0, 1798566510064949, 1798566510068053, 0, '', 0);
INSERT INTO ulak.tenants VALUES (495390609742310721, 'globex', 3588647461249536320, 'Globex', NULL, NULL, 'globex', '{"plan":"gold"}', 0, 1798566509124792, 0, 0, 0, 1798566509124792, 0, 0, '', 0);
INSERT INTO ulak.tenants VALUES (4215350511216713345, 'ulak:operator', 4533759498631501692, '', NULL, NULL, '', '', 0, 0, 0, 0, 0, 1798566510047089, 0, 0, '', 0);
INSERT INTO ulak.tenants VALUES (2378360313059957421, 'acme', 757090606413823300, 'Acme Ş.', 50, 1000, '', '', 0, 1798566508100676, 0, 0, 0, 1798566508100676, 0, 1827510509000000, 'ulak-9e288401-c2df-4a33-ac64-c790ddd77ead', 0);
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
