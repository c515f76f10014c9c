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
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.webhook_inbox (
    id text NOT NULL,
    ledger text NOT NULL,
    event text NOT NULL,
    received_at bigint NOT NULL,
    due_at bigint,
    attempts integer DEFAULT 0 NOT NULL,
    last_error text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.webhook_latest (
    id text NOT NULL,
    occurred_at bigint NOT NULL,
    sequence bigint NOT NULL
);
CREATE TABLE public.webhook_seen (
    id text NOT NULL,
    expires_at bigint NOT NULL
);
INSERT INTO public.webhook_inbox VALUES ('5b69a6b8329f57ddabf4bc69e6b6283a03d0b77f6beb75a968f75f2de4bb7f91', 'shop', '{"Key":"dead","ID":"dead","Type":"order.paid","TenantID":"acme","OccurredAt":"2026-01-01T00:00:00Z","Sequence":42,"Data":"eyJ0b3RhbCI6IDEuMTAsICJiIjoiPMWfPlx1MDBlOSciLCAiYSI6MTIzNDU2Nzg5MDEyMzQ1Njc4OTB9","Body":"eyJkYXRhIjp7InRvdGFsIjogMS4xMCwgImIiOiI8xZ8+XHUwMGU5JyIsICJhIjoxMjM0NTY3ODkwMTIzNDU2Nzg5MH19","Header":{"Webhook-Id":["dead"]}}', 1798698833544052, NULL, 1, 'the event was refused');
INSERT INTO public.webhook_inbox VALUES ('c4dc252cd8a428c5fbe368aa6d672e990f1049f5059d6e1d2cb9b6fe992cdd98', 'shop', '{"Key":"waiting","ID":"waiting","Type":"order.paid","TenantID":"acme","OccurredAt":"2026-01-01T00:00:00Z","Sequence":42,"Data":"eyJ0b3RhbCI6IDEuMTAsICJiIjoiPMWfPlx1MDBlOSciLCAiYSI6MTIzNDU2Nzg5MDEyMzQ1Njc4OTB9","Body":"eyJkYXRhIjp7InRvdGFsIjogMS4xMCwgImIiOiI8xZ8+XHUwMGU5JyIsICJhIjoxMjM0NTY3ODkwMTIzNDU2Nzg5MH19","Header":{"Webhook-Id":["waiting"]}}', 1798698833588206, 1798698833588206, 0, '');
INSERT INTO public.webhook_latest VALUES ('1ed289df8f53baa79fc7ea2e26c40b78ffbaa47b92313073a00891207d5164dd', 1767225600000000, 42);
INSERT INTO public.webhook_seen VALUES ('51dc7f725afdc8d4d4a5aaf5cafaa8f753ee3678d15738a203ca34cddd3c0d4d', 4952298833530726);
INSERT INTO public.webhook_seen VALUES ('5b69a6b8329f57ddabf4bc69e6b6283a03d0b77f6beb75a968f75f2de4bb7f91', 4952298833542621);
INSERT INTO public.webhook_seen VALUES ('c4dc252cd8a428c5fbe368aa6d672e990f1049f5059d6e1d2cb9b6fe992cdd98', 4952298833586722);
ALTER TABLE ONLY public.webhook_inbox
    ADD CONSTRAINT webhook_inbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.webhook_latest
    ADD CONSTRAINT webhook_latest_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.webhook_seen
    ADD CONSTRAINT webhook_seen_pkey PRIMARY KEY (id);
CREATE INDEX webhook_inbox_due ON public.webhook_inbox USING btree (ledger, due_at);
CREATE INDEX webhook_seen_expiry ON public.webhook_seen USING btree (expires_at);
