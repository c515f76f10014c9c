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
CREATE FUNCTION ulak.publish(tenant text, type text, data json, id text DEFAULT NULL::text, occurred_at timestamp with time zone DEFAULT NULL::timestamp with time zone, ordering_key text DEFAULT NULL::text, channels text[] DEFAULT NULL::text[], tags text[] DEFAULT NULL::text[]) RETURNS text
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
COMMENT ON FUNCTION ulak.publish(tenant text, type text, data json, id text, occurred_at timestamp with time zone, ordering_key text, channels text[], tags text[]) IS 'Publishes an event to a tenant''s webhooks if this transaction commits, and returns the event''s id.';
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE ulak.api_keys (
    key bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    hash bytea NOT NULL,
    prefix text NOT NULL,
    permissions text NOT NULL,
    endpoint_id text DEFAULT ''::text NOT NULL,
    tenant_id text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL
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
    response bytea
)
WITH (vacuum_truncate=off, autovacuum_vacuum_scale_factor='0.02');
CREATE TABLE ulak.compatibility (
    format bigint NOT NULL,
    oldest_format bigint NOT NULL,
    oldest_release text NOT NULL
);
CREATE TABLE ulak.ended_links (
    hash bytea NOT NULL,
    expires_at bigint NOT NULL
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
    profile text DEFAULT ''::text NOT NULL,
    timeout bigint DEFAULT 0 NOT NULL,
    concurrency bigint DEFAULT 0 NOT NULL,
    rate_limit double precision DEFAULT 0 NOT NULL,
    pull boolean DEFAULT false NOT NULL,
    ordered boolean DEFAULT false NOT NULL,
    retry text DEFAULT ''::text NOT NULL,
    url text DEFAULT ''::text NOT NULL,
    events text DEFAULT ''::text NOT NULL,
    channels text DEFAULT ''::text NOT NULL,
    filter text DEFAULT ''::text NOT NULL,
    also_sign_with text DEFAULT ''::text NOT NULL,
    description text DEFAULT ''::text NOT NULL,
    uid text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    metadata text DEFAULT ''::text NOT NULL,
    readable boolean DEFAULT false NOT NULL,
    sealing_key text DEFAULT ''::text NOT NULL,
    credentials bytea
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
    updated_at bigint NOT NULL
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
    data bytea
)
WITH (vacuum_truncate=off, autovacuum_vacuum_scale_factor='0.02');
ALTER TABLE ONLY ulak.events ALTER COLUMN tenant SET STATISTICS 0;
ALTER TABLE ONLY ulak.events ALTER COLUMN type SET STATISTICS 0;
ALTER TABLE ONLY ulak.events ALTER COLUMN data SET STORAGE EXTERNAL;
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
    blocked_by text NOT NULL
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
    draining boolean DEFAULT false NOT NULL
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
    tags text[]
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
    tags text[]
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
CREATE TABLE ulak.queue (
    endpoint bigint NOT NULL,
    pos bigint NOT NULL,
    due_at bigint DEFAULT 0 NOT NULL,
    tries bigint DEFAULT 0 NOT NULL,
    started_at bigint DEFAULT 0 NOT NULL,
    ordering_key text COLLATE pg_catalog."C"
)
WITH (vacuum_truncate=off, autovacuum_vacuum_scale_factor='0.02');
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
    after_pos bigint NOT NULL,
    batch_after bigint NOT NULL,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL
);
CREATE TABLE ulak.sealing_keys (
    id text NOT NULL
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
    sequence_floor bigint DEFAULT 0 NOT NULL,
    manual_since bigint DEFAULT 0 NOT NULL,
    manual_sends bigint DEFAULT 0 NOT NULL,
    created_at bigint NOT NULL,
    deleted_at bigint DEFAULT 0 NOT NULL
);
INSERT INTO ulak.api_keys VALUES (2272346818665988691, '01a2b160-54be-789f-9bd5-d255f2092ff2', 'poller', '\x98d91ccd141e0f50b89e6bc6566a7d3e98933d60e64b3debdd869c7e18f9cbac', 'ulak_5j5vRD', '["webhooks:poll"]', 'pull', 'acme', 1798272210115785);
INSERT INTO ulak.api_keys VALUES (4086216261827472580, '01a2b160-5763-7ea7-8f7a-b6e87f2ffaa5', '', '\x194291699843f469d0c37ceec5985baccfdf59edba4eb3c20eec372c1098e19f', 'ulak_h3ZQ0b', '["webhooks:read"]', '', 'acme', 1798272210791580);
INSERT INTO ulak.attempts VALUES (1798272210150635, 4444328292349610957, 1798272210171563, 663, false, 200, '', '', 'http://receiver.invalid/rich', NULL);
INSERT INTO ulak.attempts VALUES (1798272210196497, 2790284546119403745, 1798272210199010, 193, false, 500, 'status', 'the receiver answered 500 Internal Server Error', 'http://receiver.invalid/dead', '\x6e6f74206e6f770a');
INSERT INTO ulak.attempts VALUES (1798272210215206, 1062232591446946677, 1798272210217000, 108, false, 500, 'status', 'the receiver answered 500 Internal Server Error', 'http://receiver.invalid/retrying', '\x6e6f74206e6f770a');
INSERT INTO ulak.compatibility VALUES (1, 1, '0.1.0');
INSERT INTO ulak.endpoints VALUES (2735010947213179518, 4529414908780445717, '2people', 'active', '', 1798272210011614, 0, 1798272210011614, 1798272210011614, 0, 1798272210011614, 0, 0, 0, 0, 0, 0, 0, '2people', 0, 0, 0, false, false, '{}', 'http://receiver.invalid/2people', '["order.*"]', '', '', '', '', '', '', false, 'a65334139b5e', '\xf57328848bf16c3aa44aec773087b44cc4ec4962289e0e84ae2eff7c1db3fc226629a6bd8de96fbfeb6a5d3a46d79435118b0347d0dd0ff390ba4a457bb1b26889e81103eae93cba399bf49274de08dafa6eee04e6786411477c');
INSERT INTO ulak.endpoints VALUES (4581426772783357164, 4529414908780445717, '01a2b160-5484-7d73-b267-a23f185c05ab', 'active', '', 1798272210053773, 0, 1798272210053773, 1798272210053773, 0, 1798272210053773, 0, 0, 0, 0, 0, 0, 0, 'standard', 0, 0, 0, false, false, '{}', 'https://erp.example/hooks', '["never.sent"]', '', '', '', '', '', '', false, 'a65334139b5e', '\xcbc6698245ca8b7056feab54a485179e1c65926ca4516f3f106255ac4e3008727a5469c80a31ee140849dc641d5691ff1e319f99c59caf9c4a300c51e6978fc1666ca3566d4fadc5261e79825092b72ab5cdee3ace89accbe0d94928503ab477b4f1215dbf586bd9c581e328010849c358247bd5fa96bfeb4de637950c38f24a3351becc8c61046c8015d3e7ef928800df544cf2ac082c53ef4f52f700823809161166ece08d0cbdca24cacd42ba4b9e81a8701d1ec29aa0ef5292b7fa7ee135f0f0185b99c4568f5d7339fb730a991dff9f6547e96702f1a04bbfe92cd46dc3f1945dd3b26230e226f7847ba2d29b5d6d89a329878d4eebd1ccb1ab82760ed8ff668dfaea19056dca216798a81b972a80811817cfd32e67c97e7d31e7af4743c60934352d70ed665063d88d237d8f02f43872427aadb88a1ec068ae38abe547b71acbdd20bee0a2ce14a86f92cb185918e58bd229cef7d305a806d3ba57b7bf805f1045c213dab68ff6b3b3acf0060fc75a6b6f86990e03cc5f1ac36be6ed0c10737d83eaa3794d47e9dbf2b0024e0089f24e16dd83031d46f8f6724c8ab56766a3fdcb8e972c273de3c83853496f1d2b5855681fe01c5a038fa32cc89743d7aecf0b627b4e512253452a28e3ca01a5a94c1dea76af7f89a964ed947a772f4b5e1181b2638a182dff7886449c6e2827d255dd84376e39225492de977483249375a65b9f11e45fc7f8e1287387a93b971afce18e8308b7f382c19f2ed922cd513eb5b5d0206462da6334bf200e0e19bda7f7969d79d6846d15e94ed777c32e1103cece0ec64f156d85d9663e57eb3057ed6cf714cde65691dc642216944ebd408062b8767784437b892c2c64948e1e59f2273adee193940b5970e6db3bd9b8aba22ed3c9ad02c1f27e887a935ecb15064233babe24aad0b1c0e278c96edeaa467eb50f530e037419eacb86e8150b9ff45b28575c9488ddc31ef90c96ad83a195e0a7f7de083311d4c7e78078897c0c6a949352c3c3db05f10bb7cdf2a00249b701ff492a5da0c678702c21437d75d80f57a11917595204bc8e0f03aded857abf5c0ce5a21626565d5f357a1c3ef61c2b5fea0c4b40f881921559331f4a7ca1da35606cd3f103c62a9a6efb48868ff489f81ec7b8159ebb09152a03e57ad51c19c9bfb0de339c7d7c88d4fac50b63e6c2cacaa3f2212850f985ca68be431e25191f9dd306eaa6c013a84950e9fa344949809d74510377a8b386f49c4e8000aacf08671d60f571143a586b60467413d0c85621543af95048e9f4fc009273bce77a7b8a99c2f7411ce393dfe7f567c52056ab5731b6e68ebdb8de28e8b83f32d73630a298428c7212ae53f4def1c66c35d0a05651f6a4b74416740a2b53ff5c461a362f5e4efa2a71881535b7598c5df026a3444f86b0e48e285b8b6e21cbc680c8a5240313d137ea5a5a88f44f99a82da977d8105e5f2d226ec3273d4dc88c519976b158c582d7b1d1caa6954d723ae97bfa7c83093a0c82fff73937278f810c73349367afff9b81fa3edb12a2fa7279ddaa6b52ba6740a563b336d6722a313aef149227d91706e8673a28ac914604e0a94cc6c6b1924299521559911a96389bcce5de232a391c73dde38b5f95f9acef0969520bdee0f58e0fd0b44937f068c1879c5c30ac42bd9367e7a45b225ea4b4623bc9ebbf0ccea9e6d100c4910bfb14c6a487fc19c0edf3d0fe159f9671d5ed6ed53b7cb23c979f7d6b1760a7cf4842c32aa25ca94b557c7549f6cf87e22a56660be4f8b0aa3258dac19b34b7b3a8a265d4c405aaad0f122a51cff1861e3d9662b29706cb265f9cae1823517255b2c0320c1a09444d99feede5d926c64ad8c91559dc8e44b4e7a5d29ae4d7110974');
INSERT INTO ulak.endpoints VALUES (909312615857812048, 4529414908780445717, 'standard-ed25519', 'active', '', 1798272210035987, 0, 1798272210035987, 1798272210035987, 0, 1798272210035987, 0, 0, 0, 0, 0, 0, 0, 'standard-ed25519', 0, 0, 0, false, false, '{}', 'http://receiver.invalid/standard-ed25519', '["order.*"]', '', '', '', '', '', '', false, 'a65334139b5e', '\x0757084a65dfc6549be2c7c8a71fc776d4825bfac10e9be1f653f218c67bc34ebb2839036ccc36b78dd7b1114b0e642c29c7bf0b535a6d521967d3ad1b49eb332c073d2b207c5205db23baaccb7dae5d9f775a85622c14d19803');
INSERT INTO ulak.endpoints VALUES (1096698733686637867, 4529414908780445717, 'github', 'active', '', 1798272210018930, 0, 1798272210018930, 1798272210018930, 0, 1798272210018930, 0, 0, 0, 0, 0, 0, 0, 'github', 0, 0, 0, false, false, '{}', 'http://receiver.invalid/github', '["order.*"]', '', '', '', '', '', '', false, 'a65334139b5e', '\x387a147bf0e64829d11ab6d9f2ecbacb917f7c493b2f54d1b1fa0bca1b319ffe0caa7e40ec3c68ed546a57bf4f50a524e826b4ff25ab323ced3f78ab1b0e3f50fd686bf20b4a8b12b001db1bde33ebc10427f88c0949067655a52c4792107e3726b9d41acfe02c9ab8');
INSERT INTO ulak.endpoints VALUES (4137611368091135600, 4529414908780445717, 'standard', 'active', '', 1798272210029328, 0, 1798272210029328, 1798272210047153, 0, 1798272210029328, 0, 0, 0, 0, 0, 0, 0, 'standard', 0, 0, 0, false, false, '{}', 'http://receiver.invalid/standard', '["order.*"]', '', '', '', '', '', '', false, 'a65334139b5e', '\xaf71af6868bea01cc30ff2e937aaf7fcc85e457399dabb3fc7771b04dd2340c96e9df7f49244fa3952dc076ee13da940fa67aff887ee7a5ef96e0dde9b891d928d9c7cb3a789597cbdfb25a81c5dc7e427a515147fd28b45eeba59a8f68aaf2f2cc15419beb678b2cdd9ac5c60bc872b8e3bdbd2fdec043855eb0e8a09fd835de6873cd16a58457edf49f00edb85a4d064264b45b4421ddcf71c9f4ed92bea470925bfbb2ca86d1fd1d08051a4b0cd59ce2fc20ef3a8f19f78f7a30f76a5996ec10804d8746dd196cd9c52301e15f76b4013');
INSERT INTO ulak.endpoints VALUES (1572110669992223071, 4529414908780445717, 'hummytummy', 'active', '', 1798272210023563, 0, 1798272210023563, 1798272210023563, 0, 1798272210023563, 0, 0, 0, 0, 0, 0, 0, 'hummytummy', 0, 0, 0, false, false, '{}', 'http://receiver.invalid/hummytummy', '["order.*"]', '', '', '', '', '', '', false, 'a65334139b5e', '\x1c8b5d52ee71e339ceb4b4cf7dea20c8e137563be3c62acce830ec961465157d8536afce0ccc5d92497439bcfb0fca2cc52bbc8b7772b1525ef7124cb26fd9fed9992d3a082e5988eba882978c2d2d213c3b198692b802bc');
INSERT INTO ulak.endpoints VALUES (1237459452125413236, 4529414908780445717, 'stripe', 'active', '', 1798272210043832, 0, 1798272210043832, 1798272210043832, 0, 1798272210043832, 0, 0, 0, 0, 0, 0, 0, 'stripe', 0, 0, 0, false, false, '{}', 'http://receiver.invalid/stripe', '["order.*"]', '', '', '', '', '', '', false, 'a65334139b5e', '\x908caa09d54fdc59641385f149328fabcc27837df4b9aaba984bcaf3b23005cc4d1970b611e8230bbb56b8a92bd87a6b2590cfe1e58a7d6e03d4e79f2f4e86c16531c049fea5529eac6d11c9c392c3636358e671d4e73043bdbed63a5fc302a8b4effd454ddc71657c430242a7c447');
INSERT INTO ulak.endpoints VALUES (4417350305125916897, 4529414908780445717, 'simple', 'active', '', 1798272210027757, 0, 1798272210027757, 1798272210027757, 0, 1798272210027757, 0, 0, 0, 0, 0, 0, 0, 'simple', 0, 0, 0, false, false, '{}', 'http://receiver.invalid/simple', '["order.*"]', '', '', '', '', '', '', false, 'a65334139b5e', '\xac6ad5c42b42e34d77fef0ce277aee92d92c9b99a51dadd20f7de293cb3b7645adc99e3851f3d4133ca6c3990eb6562d06e77c878c0f46b6ebefbe39218dbd47fa3a2b86375a58886550ae0083450b4a158bc84a9198976b0596ca2ed0626aff91979fe8017ca56a4e');
INSERT INTO ulak.endpoints VALUES (544690213319959946, 4529414908780445717, 'outbox', 'active', '', 1798272210061388, 0, 1798272210061388, 1798272210061388, 0, 1798272210061388, 0, 0, 0, 0, 0, 0, 0, 'github', 0, 0, 0, false, false, '{}', 'http://receiver.invalid/outbox', '["refund.*"]', '', '', '', '', '', '', false, 'a65334139b5e', '\x2035cac4c267474e5f672d5c1469f72dd494f90018ccd5bb33c44e4aa9c6e446f707cceaff47850013bb7bd5e658bf28ad1a6e83b871b282e91683cb9ed460f56751e9c6ddd8c429449f3e50b3625bb7731d1e8d9fe562b103a64ed8e441c93436902197e529204f66');
INSERT INTO ulak.endpoints VALUES (420427046897781980, 4529414908780445717, 'svix', 'active', '', 1798272210045047, 0, 1798272210045047, 1798272210045047, 0, 1798272210045047, 0, 0, 0, 0, 0, 0, 0, 'svix', 0, 0, 0, false, false, '{}', 'http://receiver.invalid/svix', '["order.*"]', '', '', '', '', '', '', false, 'a65334139b5e', '\x4268f67011b7b17a1eb2c87a9c31077e463dfc5abe2167edde3e0d9fe8c3e589b434d3a73c0752218cda46a01691a890ab58a5e601622bef06ac40e4e305fcca9770d1c3fe1c6a26d0bfc9bb45c0a80cdd734eee6080977de8f40c');
INSERT INTO ulak.endpoints VALUES (4444328292349610957, 4529414908780445717, 'rich', 'active', '', 1798272210046271, 0, 1798272210046271, 1798272210046271, 0, 1798272210046271, 0, 0, 0, 0, 1798272210181613, 0, 0, 'standard', 20000000, 3, 99.5, false, true, '{}', 'http://receiver.invalid/rich', '["invoice.*"]', '["eu"]', 'data.total > 1.0', 'github', 'It''s "rich"', '', '', false, 'a65334139b5e', '\xe4252900569ccb94ce002f27e86ecfb23ed65b7525ce936ec1dd8dd8a21d7f9e4b0e227bd7b85344f90e2e1361989a748682d3150b66eef58fa06b79c1873fdfb1f0050fd464c0177e87d563d049e8f40e4d9c79e42ec13768a60d94004d60df8a9c44c01168de7218cd2fe88dcfb2c412c987914aa79131a179f4598d85b494dc07a50105393da51430601681899a7e3f1d449c31dd802e77bbf883b61b7f9eb9d93c313170868e7df4');
INSERT INTO ulak.endpoints VALUES (2790284546119403745, 4529414908780445717, 'dead', 'active', '', 1798272210064146, 0, 1798272210064146, 1798272210064146, 0, 1798272210064146, 1, 1798272210199274, 1798272210196497, 0, 0, 0, 0, 'standard', 0, 0, 0, false, false, '{"maxAttempts":1}', 'http://receiver.invalid/dead', '["dead.*"]', '', '', '', '', '', '', false, 'a65334139b5e', '\xd6f7d3999c73bbcf3f46ede8f95be9c49109ec5518c38a114f9022a1111dcc5edf0d2fba183eaa6e9de7c9fdfb12240fd21503c7f19404bd2761a9f6d4e26020a5cf2629531ec1a1bf11ea57dc30539671267c9b778646e9eb82ed');
INSERT INTO ulak.endpoints VALUES (1062232591446946677, 4529414908780445717, 'retrying', 'active', '', 1798272210065246, 0, 1798272210065246, 1798272210065246, 0, 1798272210065246, 1, 1798272210217160, 1798272210215206, 0, 0, 0, 0, 'standard', 0, 0, 0, false, false, '{"schedule":["1d"],"maxAttempts":3}', 'http://receiver.invalid/retrying', '["retrying.*"]', '', '', '', '', '', '', false, 'a65334139b5e', '\xbfef83a7f3cce7cd2fdddace8c8346249d4f02a46d4753c0090d153e54abc379ef1a13855b721fde368926957dd9014bfe2558811d32a43e2dd3e938e9f9dc0225e52413df58839720e2eed530624ec6a7817632f10cb4404b9b88');
INSERT INTO ulak.endpoints VALUES (92350025309151755, 4529414908780445717, 'disabled', 'disabled', 'manual', 1798272210077145, 1798272210077145, 1798272210074226, 1798272210077145, 0, 1798272210074226, 0, 0, 0, 0, 0, 0, 0, 'standard', 0, 0, 0, false, false, '{}', 'http://receiver.invalid/disabled', '["never.sent"]', '', '', '', '', '', '', false, 'a65334139b5e', '\x0f977a4d930e3b24ee63f46887a5d127f06faee927b1d77e9115cc91976b1eadccaf86f7fd6a1dc3b48da3391554696a94b0f4f436f7c7656faa00d187b5552131d9480a51d15ea6c81f09a71f7e46c1504f11cae0ae48c51434a8');
INSERT INTO ulak.endpoints VALUES (4279234519046236148, 4529414908780445717, 'pull', 'active', '', 1798272210109157, 0, 1798272210109157, 1798272210109157, 0, 1798272210109157, 0, 0, 0, 0, 0, 0, 0, 'standard', 0, 0, 0, true, false, '{}', '', '["pull.*"]', '', '', '', '', '', '', false, 'a65334139b5e', '\xef083c82bfea8842a9da5bb85a707ae76ce4f70c6d315aeb56e535d716f2c7ad2f06f2ff7e823dbd103bb80b238b250f1faf8f8c14ed99aeea2f52a74f5490ba165eaf6316fb5fff46c13464621637ffafb3640b368389d61c7288');
INSERT INTO ulak.endpoints VALUES (87494329829322088, 4529414908780445717, 'paused', 'disabled', 'manual', 1798272210595598, 1798272210088379, 1798272210083664, 1798272210595598, 0, 1798272210083664, 0, 0, 0, 0, 0, 0, 0, 'standard', 0, 0, 0, false, false, '{}', 'http://receiver.invalid/paused', '["invoice.*"]', '', '', '', '', '', '', false, 'a65334139b5e', '\x05f17fdf3bb577f57322cb7aac9c1bb3651c7a07a9be7c332ffd1067f583017e473ae09ceb936203099a04885e07c8b23620c86e21970a0e1677ba9c874069902e1dcbd2a4184b51de0e4c31f40aef83a89663770cba869fec0bee');
INSERT INTO ulak.endpoints VALUES (3620596355922399019, 1659007647030410973, '01a2b160-54cf-7493-aab5-757c85600e7c', 'disabled', 'manual', 1798272210128974, 1798272210128974, 1798272210128974, 1798272210128974, 0, 1798272210128974, 0, 0, 0, 0, 0, 0, 0, 'svix', 0, 0, 0, false, false, '{}', 'https://globex.example/hooks', '["*"]', '', '', '', '', 'main', '{"a":"b"}', true, 'a65334139b5e', '\xbc9269d0efe746b002fd3d35df425e486c25205d82239c797caa46b17705ff201ff274917593ac19877f11da90e74eeb91eb328afa96bc2d6dbfc10cad5250d5ec3537a6d83334d6ac7e9f82bef463b55e87118cbd997b3bba54a2');
INSERT INTO ulak.endpoints VALUES (3447726853023981648, 4529414908780445717, 'deleted', 'paused', 'manual', 1798272210104856, 0, 1798272210091696, 1798272210104856, 1798272210238436, 1798272210091696, 0, 0, 0, 0, 0, 0, 0, 'standard', 0, 0, 0, false, false, '{}', '', '["invoice.*"]', '', '', '', '', '', '', false, '', NULL);
INSERT INTO ulak.endpoints VALUES (2419995957486702615, 2812128452801804748, '01a2b160-5699-7efb-9c0c-80a62f731d0c', 'active', '', 1798272210586265, 0, 1798272210586265, 1798272210586265, 0, 1798272210586265, 0, 0, 0, 0, 0, 0, 0, 'standard', 0, 0, 0, true, false, '{}', '', '["*"]', '', '', '', '', '', '', false, 'a65334139b5e', '\x2d8333612591a745b8fe4bd1e58672ed7f33db49793313fd858e33ac6c1abaaad646fabcea34ff4fda7871244ede1d1cb53b6e54da7ab5c90c7028a013eee3fde8e76a33e318c072e5bf1bf16810a1733134850c24ee34a51512b8');
INSERT INTO ulak.event_tags VALUES (1798272210150635, 4529414908780445717, 'invoice:7', 'invoice.sent');
INSERT INTO ulak.event_tags VALUES (1798272210150635, 4529414908780445717, 'müşteri', 'invoice.sent');
INSERT INTO ulak.event_types VALUES (148888296221475643, 'order.paid', 'Paid', '\x7b22746f74616c223a317d', '\x7b2274797065223a226f626a656374227d', NULL, true, true, false, '', 1798272209332705, 1798272209332705);
INSERT INTO ulak.events VALUES (1798272210146761, 1659007647030410973, 1, 'msg_5INV3BIZVLEIZEWME4ISGFUDR3S', 'order.paid', 1798272210146761, 0, '', '', '', '', '{"3620596355922399019":"endpoint_disabled"}', '', 'own-id', false, '', '\xea224209616c7c5e47de8279c1030d2230ec76b729d8089e51989e1970e68a6d', '\x7b22746f74616c223a377d');
INSERT INTO ulak.events VALUES (1798272210150635, 4529414908780445717, 1, 'rich', 'invoice.sent', 1767225600123456, 2, 'invoice-7', '["eu"]', '["invoice:7","müşteri"]', '["rich","paused"]', '', '', '', false, '', '\x792e54631d2dc391a8a7762f42dff3d81403630c555dfb4842935444cbb21f37', '\x7b22746f74616c223a20312e31302c202262223a223cc59f3e5c753030653927222c202261223a31323334353637383930313233343536373839307d');
INSERT INTO ulak.events VALUES (1798272210196497, 4529414908780445717, 2, 'dead', 'dead.event', 1798272210196497, 1, '', '', '', '', '', '', '', false, '', '\x2e9cf8b2a49b5290e77057324022ab6a44136fa355b3678a1146ad16f7e8649e', '\x7b7d');
INSERT INTO ulak.events VALUES (1798272210215206, 4529414908780445717, 3, 'retrying', 'retrying.event', 1798272210215206, 1, '', '', '', '', '', '', '', false, '', '\x4bd2499b13d8f385aa57aac1832ddbc444136fa355b3678a1146ad16f7e8649e', '\x7b7d');
INSERT INTO ulak.events VALUES (1798272210235545, 4529414908780445717, 4, '01a2b160-553a-7da1-b845-3fccc33d84f6', 'auth.login', 1798272210235545, 0, '', '', '', '', '', 'auth.', '', false, '', NULL, NULL);
INSERT INTO ulak.events VALUES (1798272210237322, 4529414908780445717, 5, 'canceled', 'invoice.sent', 1798272210237322, 1, '', '', '', '["deleted"]', '', '', '', false, '', '\x7bd03d83dca1cfde49ee30ee75a424aa44136fa355b3678a1146ad16f7e8649e', '\x7b7d');
INSERT INTO ulak.events VALUES (1798272210271952, 4529414908780445717, 6, '01a2b160-555f-7303-96ce-ee69941bde20', 'invoice.sent', 1798272210271952, 1, '', '', '', '["paused"]', '', '', '', false, '', NULL, NULL);
INSERT INTO ulak.events VALUES (1798272210495876, 4529414908780445717, 7, 'pending', 'order.paid', 1798272210495876, 8, '', '', '', '', '', '', '', false, '', '\xcfc1eedcc6061e913797aa939c90575e1403630c555dfb4842935444cbb21f37', '\x7b22746f74616c223a20312e31302c202262223a223cc59f3e5c753030653927222c202261223a31323334353637383930313233343536373839307d');
INSERT INTO ulak.events VALUES (1798272210504430, 4529414908780445717, 8, 'handed-out', 'pull.event', 1798272210504430, 1, '', '', '', '', '', '', '', false, '', '\xedb7c52d18aeec410cd4a4a4c4810dbb44136fa355b3678a1146ad16f7e8649e', '\x7b7d');
INSERT INTO ulak.hand_outs VALUES (4279234519046236148, 1798272210504430, 1798272210527605, 1798272211527605, false, 0);
INSERT INTO ulak.idempotency_keys VALUES (1798272210237322, 4529414908780445717, 'once', '\x7bd03d83dca1cfde49ee30ee75a424aa44136fa355b3678a1146ad16f7e8649e', 'canceled', 1, '');
INSERT INTO ulak.lanes VALUES (1062232591446946677, 'acme', 0, 1798347048058192, 1798272210215206, 0);
INSERT INTO ulak.lanes VALUES (420427046897781980, 'acme', 0, 1798272210495876, 1798272210495875, 0);
INSERT INTO ulak.lanes VALUES (909312615857812048, 'acme', 0, 1798272210495876, 1798272210495875, 0);
INSERT INTO ulak.lanes VALUES (1096698733686637867, 'acme', 0, 1798272210495876, 1798272210495875, 0);
INSERT INTO ulak.lanes VALUES (1237459452125413236, 'acme', 0, 1798272210495876, 1798272210495875, 0);
INSERT INTO ulak.lanes VALUES (1572110669992223071, 'acme', 0, 1798272210495876, 1798272210495875, 0);
INSERT INTO ulak.lanes VALUES (2735010947213179518, 'acme', 0, 1798272210495876, 1798272210495875, 0);
INSERT INTO ulak.lanes VALUES (4137611368091135600, 'acme', 0, 1798272210495876, 1798272210495875, 0);
INSERT INTO ulak.lanes VALUES (4417350305125916897, 'acme', 0, 1798272210495876, 1798272210495875, 0);
INSERT INTO ulak.lanes VALUES (4444328292349610957, 'acme', 0, 1798272210553056, 0, 1);
INSERT INTO ulak.lanes VALUES (87494329829322088, 'acme', 0, 1798272210595598, 0, 1);
INSERT INTO ulak.manual_retries VALUES (4444328292349610957, 716677693097010223, 1798272210150635, 1798272210553056);
INSERT INTO ulak.migrations VALUES (1, 0, true, '2026-12-26 15:03:29.131589');
INSERT INTO ulak.migrations VALUES (2, 1, true, '2026-12-26 15:03:29.143604');
INSERT INTO ulak.notices VALUES (696552635420566584, 87494329829322088, 'ulak.endpoint.disabled', false, 1798272210595598, '{"tenantId":"","endpointId":"","reason":"manual"}');
INSERT INTO ulak.outbox OVERRIDING SYSTEM VALUE VALUES (2, '813', '2026-12-26 15:03:30.781542+07', 'acme', 'refund.made', '{"n": 1.0}', '01a2b160-575d-721e-baf2-f9b6a75f6c83', NULL, NULL, NULL, '{outbox}');
INSERT INTO ulak.outbox_format VALUES (1, 1);
INSERT INTO ulak.outbox_lease VALUES (true, '', '-infinity');
INSERT INTO ulak.outbox_set_aside VALUES ('01a2b160-559d-7bcf-8284-ca47d9dd3cdf', '2026-12-26 15:03:30.334153+07', 'invalid_event_type', 'type must be an event type made of A-Z, a-z, 0-9 and . _ : - such as order.created, not "not a type"', '2026-12-26 15:03:30.296581+07', 'acme', 'not a type', '{}', '01a2b160-5578-7245-a170-23a5e5689b3d', NULL, NULL, NULL, NULL);
INSERT INTO ulak.outcomes VALUES (1798272210150635, 4444328292349610957, 'succeeded', '', 1798272210172812);
INSERT INTO ulak.outcomes VALUES (1798272210196497, 2790284546119403745, 'failed', 'attempts_exhausted', 1798272210199613);
INSERT INTO ulak.outcomes VALUES (1798272210237322, 3447726853023981648, 'canceled', 'endpoint_deleted', 1798272210238436);
INSERT INTO ulak.outcomes VALUES (1798272210271952, 87494329829322088, 'canceled', 'erased', 1798272210272720);
INSERT INTO ulak.queue VALUES (87494329829322088, 1798272210150635, 0, 0, 0, NULL);
INSERT INTO ulak.queue VALUES (1062232591446946677, 1798272210215206, 1798347048058192, 1, 0, NULL);
INSERT INTO ulak.queue VALUES (420427046897781980, 1798272210495876, 0, 0, 0, NULL);
INSERT INTO ulak.queue VALUES (909312615857812048, 1798272210495876, 0, 0, 0, NULL);
INSERT INTO ulak.queue VALUES (1096698733686637867, 1798272210495876, 0, 0, 0, NULL);
INSERT INTO ulak.queue VALUES (1237459452125413236, 1798272210495876, 0, 0, 0, NULL);
INSERT INTO ulak.queue VALUES (1572110669992223071, 1798272210495876, 0, 0, 0, NULL);
INSERT INTO ulak.queue VALUES (2735010947213179518, 1798272210495876, 0, 0, 0, NULL);
INSERT INTO ulak.queue VALUES (4137611368091135600, 1798272210495876, 0, 0, 0, NULL);
INSERT INTO ulak.queue VALUES (4417350305125916897, 1798272210495876, 0, 0, 0, NULL);
INSERT INTO ulak.queue VALUES (4279234519046236148, 1798272210504430, 1798272211527605, 1, 0, NULL);
INSERT INTO ulak.replays VALUES (4070145544091248257, '01a2b160-5692-7e44-8856-65daf1d9d307', 4529414908780445717, 2790284546119403745, 'dead', 'failed', 946684800000000, 0, 'running', 1, 0, 1798272210504430, 946684799999999, 946684799999999, 1798272210582263, 1798272210582263);
INSERT INTO ulak.sealing_keys VALUES ('a65334139b5e');
INSERT INTO ulak.statistics VALUES (4444328292349610957, 60000000, 1798272180000000, 1, 0, 1, 663, 663);
INSERT INTO ulak.statistics VALUES (4444328292349610957, 3600000000, 1798272000000000, 1, 0, 1, 663, 663);
INSERT INTO ulak.statistics VALUES (2790284546119403745, 60000000, 1798272180000000, 0, 1, 1, 193, 193);
INSERT INTO ulak.statistics VALUES (2790284546119403745, 3600000000, 1798272000000000, 0, 1, 1, 193, 193);
INSERT INTO ulak.statistics VALUES (1062232591446946677, 60000000, 1798272180000000, 0, 1, 1, 108, 108);
INSERT INTO ulak.statistics VALUES (1062232591446946677, 3600000000, 1798272000000000, 0, 1, 1, 108, 108);
INSERT INTO ulak.tenants VALUES (1659007647030410973, 'globex', 1014470160070655844, 'Globex', NULL, NULL, 'globex', '{"plan":"gold"}', 0, 1798272210125521, 0, 0, 0, 0, 1798272210125521, 0);
INSERT INTO ulak.tenants VALUES (2812128452801804748, 'ulak:operator', 4148217135779161540, '', NULL, NULL, '', '', 0, 0, 0, 0, 0, 0, 1798272210586265, 0);
INSERT INTO ulak.tenants VALUES (4529414908780445717, 'acme', 965055366641201996, 'Acme Ş.', 50, 1000, '', '', 0, 1798272209311862, 0, 0, 1798272210553056, 1, 1798272209311862, 0);
INSERT INTO ulak.tenants VALUES (4375139243275055084, 'leaving', 3633772141077397166, '', NULL, NULL, '', '', 0, 1798272210607679, 0, 0, 0, 0, 1798272210607679, 1798272210615930);
SELECT pg_catalog.setval('ulak.migrations_id_seq', 2, true);
SELECT pg_catalog.setval('ulak.outbox_position_seq', 2, true);
ALTER TABLE ONLY ulak.api_keys
    ADD CONSTRAINT api_keys_hash_key UNIQUE (hash);
ALTER TABLE ONLY ulak.api_keys
    ADD CONSTRAINT api_keys_id_key UNIQUE (id);
ALTER TABLE ONLY ulak.api_keys
    ADD CONSTRAINT api_keys_pkey PRIMARY KEY (key);
ALTER TABLE ONLY ulak.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (pos, endpoint, started_at);
ALTER TABLE ONLY ulak.ended_links
    ADD CONSTRAINT ended_links_pkey PRIMARY KEY (hash);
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
ALTER TABLE ONLY ulak.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (endpoint, pos);
ALTER TABLE ONLY ulak.replays
    ADD CONSTRAINT replays_id_key UNIQUE (id);
ALTER TABLE ONLY ulak.replays
    ADD CONSTRAINT replays_pkey PRIMARY KEY (key);
ALTER TABLE ONLY ulak.sealing_keys
    ADD CONSTRAINT sealing_keys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY ulak.statistics
    ADD CONSTRAINT statistics_pkey PRIMARY KEY (endpoint, span, start);
ALTER TABLE ONLY ulak.tenants
    ADD CONSTRAINT tenants_pkey PRIMARY KEY (key);
CREATE INDEX api_keys_by_age ON ulak.api_keys USING btree (created_at, key);
CREATE INDEX api_keys_by_tenant ON ulak.api_keys USING btree (tenant_id);
CREATE INDEX ended_links_by_expiry ON ulak.ended_links USING btree (expires_at);
CREATE INDEX endpoints_by_age ON ulak.endpoints USING btree (created_at, key);
CREATE UNIQUE INDEX endpoints_by_id ON ulak.endpoints USING btree (id, tenant, deleted_at);
CREATE INDEX endpoints_by_status ON ulak.endpoints USING btree (status, created_at, key) WHERE (status <> 'active'::text);
CREATE INDEX endpoints_by_tenant ON ulak.endpoints USING btree (tenant, deleted_at, created_at, key);
CREATE UNIQUE INDEX endpoints_by_uid ON ulak.endpoints USING btree (uid, tenant) WHERE (uid <> ''::text);
CREATE INDEX endpoints_deleted ON ulak.endpoints USING btree (deleted_at) WHERE (deleted_at > 0);
CREATE INDEX endpoints_failing ON ulak.endpoints USING btree (failing_since, key) WHERE (failing_since > 0);
CREATE INDEX endpoints_pulled ON ulak.endpoints USING btree (deleted_at) WHERE pull;
CREATE INDEX endpoints_stopped ON ulak.endpoints USING btree (stopped_at) WHERE (stopped_at > 0);
CREATE INDEX event_tags_by_tag ON ulak.event_tags USING btree (tag, pos, type);
CREATE INDEX event_tags_by_tenant ON ulak.event_tags USING btree (tenant, tag, pos);
CREATE INDEX event_tags_by_tenant_type ON ulak.event_tags USING btree (tenant, tag, type, pos);
CREATE UNIQUE INDEX events_by_id ON ulak.events USING btree (id, tenant);
CREATE INDEX events_by_pos ON ulak.events USING btree (pos);
CREATE INDEX events_by_tenant_type ON ulak.events USING btree (tenant, type, pos);
CREATE INDEX events_by_type ON ulak.events USING btree (type, pos);
CREATE INDEX hand_outs_by_expiry ON ulak.hand_outs USING btree (endpoint, expires_at);
CREATE INDEX idempotency_keys_by_pos ON ulak.idempotency_keys USING btree (pos);
CREATE INDEX lanes_by_owner ON ulak.lanes USING btree (owner, due_at);
CREATE INDEX manual_retries_by_pos ON ulak.manual_retries USING btree (pos);
CREATE INDEX notices_by_age ON ulak.notices USING btree (gathering, noted_at, key);
CREATE INDEX notices_by_endpoint ON ulak.notices USING btree (endpoint, gathering);
CREATE INDEX outbox_by_xid ON ulak.outbox USING btree (xid);
CREATE INDEX outcomes_by_endpoint ON ulak.outcomes USING btree (endpoint, pos);
CREATE INDEX outcomes_unsuccessful ON ulak.outcomes USING btree (status, pos, endpoint) WHERE (status <> 'succeeded'::text);
CREATE INDEX outcomes_unsuccessful_by_endpoint ON ulak.outcomes USING btree (endpoint, status, pos) WHERE (status <> 'succeeded'::text);
CREATE INDEX queue_by_chain ON ulak.queue USING btree (endpoint, ordering_key, due_at, pos) WHERE (ordering_key IS NOT NULL);
CREATE INDEX queue_by_due ON ulak.queue USING btree (endpoint, due_at, pos) WHERE ((due_at <> 0) AND (due_at <> '9223372036854775807'::bigint));
CREATE INDEX queue_by_pos ON ulak.queue USING btree (pos, endpoint) WHERE (tries >= 0);
CREATE INDEX replays_by_tenant ON ulak.replays USING btree (tenant);
CREATE INDEX replays_running ON ulak.replays USING btree (endpoint) WHERE (status = 'running'::text);
CREATE INDEX statistics_by_age ON ulak.statistics USING btree (span, start);
CREATE INDEX tenants_by_age ON ulak.tenants USING btree (created_at, key);
CREATE UNIQUE INDEX tenants_by_id ON ulak.tenants USING btree (id) WHERE (deleted_at = 0);
CREATE UNIQUE INDEX tenants_by_uid ON ulak.tenants USING btree (uid) WHERE ((uid <> ''::text) AND (deleted_at = 0));
CREATE INDEX tenants_deleted ON ulak.tenants USING btree (deleted_at) WHERE (deleted_at > 0);
REVOKE ALL ON FUNCTION ulak.publish(tenant text, type text, data json, id text, occurred_at timestamp with time zone, ordering_key text, channels text[], tags text[]) FROM PUBLIC;
