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
CREATE TABLE public.additions (
    serial bigint NOT NULL,
    subscriber_id bigint NOT NULL,
    number bigint NOT NULL
);
CREATE TABLE public.arrivals (
    origin text NOT NULL,
    arrived_at bigint NOT NULL
);
CREATE TABLE public.attempt_pages (
    window_id bigint NOT NULL,
    number bigint NOT NULL,
    delivered boolean NOT NULL,
    attempts bytea NOT NULL
);
CREATE TABLE public.broker_identity (
    one integer NOT NULL,
    id text NOT NULL
);
CREATE TABLE public.context_log (
    number bigint NOT NULL,
    contexts text NOT NULL
);
CREATE TABLE public.counters (
    name text NOT NULL,
    value bigint NOT NULL
);
CREATE TABLE public.deliveries (
    id bigint NOT NULL,
    subscriber_id bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    kind text,
    address text,
    headers text DEFAULT '{}'::text NOT NULL,
    format text NOT NULL,
    template text,
    concurrency integer DEFAULT 1 NOT NULL,
    order_by text,
    batch integer DEFAULT 1 NOT NULL,
    max_attempts integer DEFAULT 0 NOT NULL,
    paused boolean DEFAULT false NOT NULL,
    secret text NOT NULL,
    former_secret text,
    former_until bigint DEFAULT 0 NOT NULL,
    state text NOT NULL,
    subscribers text,
    lease integer DEFAULT 0 NOT NULL,
    token_hash text
);
CREATE TABLE public.digests (
    subscriber_id bigint NOT NULL,
    max_items integer NOT NULL,
    interval_seconds bigint,
    time_of_day text,
    zone text
);
CREATE TABLE public.entries (
    id bigint NOT NULL,
    message_id bigint NOT NULL,
    match_list bytea NOT NULL,
    results bytea,
    made_at bigint DEFAULT 0 NOT NULL,
    bytes bigint DEFAULT 0 NOT NULL,
    checksum integer,
    match_list_checksum integer
);
CREATE TABLE public.failed (
    window_id bigint NOT NULL,
    entry bigint NOT NULL,
    message_id bigint NOT NULL,
    made_at bigint NOT NULL,
    bytes bigint NOT NULL,
    attempts integer NOT NULL,
    failed_at bigint NOT NULL,
    cause text NOT NULL,
    want_body boolean NOT NULL,
    subscriber text NOT NULL,
    subscriptions text NOT NULL,
    results text NOT NULL,
    matches bytea
);
CREATE TABLE public.feed_arrears (
    name text NOT NULL COLLATE pg_catalog."C",
    items text NOT NULL
);
CREATE TABLE public.feed_marks (
    name text NOT NULL COLLATE pg_catalog."C",
    marks bytea NOT NULL
);
CREATE TABLE public.feeds (
    name text NOT NULL COLLATE pg_catalog."C",
    stamp bigint NOT NULL,
    url text NOT NULL,
    interval_seconds bigint NOT NULL,
    topics text NOT NULL,
    backfill boolean NOT NULL,
    identity text NOT NULL,
    follow boolean NOT NULL,
    state text NOT NULL,
    due_at bigint,
    polled_at bigint,
    succeeded_at bigint,
    failures integer DEFAULT 0 NOT NULL,
    error text,
    title text DEFAULT ''::text NOT NULL,
    items integer DEFAULT 0 NOT NULL,
    repairs text DEFAULT '[]'::text NOT NULL,
    published bigint DEFAULT 0 NOT NULL,
    skipped bigint DEFAULT 0 NOT NULL,
    last_skip text,
    etag text,
    last_modified text,
    primed boolean DEFAULT false NOT NULL,
    headers text DEFAULT '{}'::text NOT NULL,
    key_by text,
    skipped_in_a_row bigint DEFAULT 0 NOT NULL
);
CREATE TABLE public.flyway_schema_history (
    installed_rank integer NOT NULL,
    version character varying(50),
    description character varying(200) NOT NULL,
    type character varying(20) NOT NULL,
    script character varying(1000) NOT NULL,
    checksum integer,
    installed_by character varying(100) NOT NULL,
    installed_on timestamp without time zone DEFAULT now() NOT NULL,
    execution_time integer NOT NULL,
    success boolean NOT NULL
);
CREATE TABLE public.gaps (
    entry bigint NOT NULL,
    origin text NOT NULL
);
CREATE TABLE public.inlets (
    name text NOT NULL,
    reached bigint NOT NULL,
    topic text,
    part integer DEFAULT 0 NOT NULL,
    witness text,
    published bigint DEFAULT 0 NOT NULL,
    refused bigint DEFAULT 0 NOT NULL,
    gaps bigint DEFAULT 0 NOT NULL
);
CREATE TABLE public.leaps (
    landed bigint NOT NULL,
    commit_before bigint NOT NULL,
    entry_before bigint NOT NULL
);
CREATE TABLE public.links (
    name text NOT NULL COLLATE pg_catalog."C",
    revision bigint NOT NULL,
    url text NOT NULL,
    subscriber text NOT NULL,
    token text NOT NULL,
    upstream text,
    place text,
    contact_at bigint,
    lag bigint DEFAULT 0 NOT NULL,
    line_error text,
    summary_error text,
    summary_warning text,
    covered bigint,
    summary_parts integer DEFAULT 0 NOT NULL,
    summary_bytes bigint DEFAULT 0 NOT NULL,
    received bigint DEFAULT 0 NOT NULL,
    duplicates bigint DEFAULT 0 NOT NULL,
    refused bigint DEFAULT 0 NOT NULL,
    gaps bigint DEFAULT 0 NOT NULL,
    bytes_received bigint DEFAULT 0 NOT NULL,
    bytes_sent bigint DEFAULT 0 NOT NULL,
    total_messages bigint,
    total_bytes bigint,
    offered_messages bigint DEFAULT 0 NOT NULL,
    offered_bytes bigint DEFAULT 0 NOT NULL,
    found text,
    found_rank bigint DEFAULT 0 NOT NULL,
    summary_ids text,
    summary_room integer
);
CREATE TABLE public.losses (
    subscriber_id bigint NOT NULL,
    delivery integer NOT NULL,
    entry bigint NOT NULL
);
CREATE TABLE public.messages (
    id bigint NOT NULL,
    published_at bigint NOT NULL,
    matches integer NOT NULL,
    format text NOT NULL,
    charset text,
    topics text,
    headers text,
    body bytea NOT NULL,
    origin text,
    checksum integer,
    message_key bytea,
    series bigint,
    previous_id bigint,
    carried bytea
);
CREATE TABLE public.patterns (
    publisher_id bigint NOT NULL,
    name text NOT NULL,
    json text NOT NULL
);
CREATE TABLE public.positions (
    subscriber_id bigint NOT NULL,
    delivery integer NOT NULL,
    entry bigint NOT NULL
);
CREATE TABLE public.postings (
    last_entry bigint NOT NULL,
    inbox_group integer NOT NULL,
    present bigint NOT NULL,
    first_entry bigint NOT NULL,
    lists bytea NOT NULL,
    checksum integer
);
CREATE TABLE public.publication_schema (
    document text NOT NULL
);
CREATE TABLE public.publishers (
    id bigint NOT NULL,
    name text NOT NULL,
    token_hash text NOT NULL,
    headers text NOT NULL,
    managed boolean NOT NULL,
    self_registered boolean DEFAULT false NOT NULL,
    bytes_per_second integer
);
CREATE TABLE public.read_keys (
    key_hash text NOT NULL,
    id text NOT NULL,
    subscriber_id bigint NOT NULL,
    made_at bigint NOT NULL,
    expires_at bigint,
    subscriber_token_hash text,
    administrator_token_hash text
);
CREATE TABLE public.receipts (
    publisher_id bigint NOT NULL,
    idempotency_key text NOT NULL,
    fingerprint text NOT NULL,
    first_message bigint NOT NULL,
    messages integer NOT NULL,
    matches bigint NOT NULL,
    made_at bigint NOT NULL
);
CREATE TABLE public.refused_records (
    id bigint NOT NULL,
    topic text NOT NULL,
    part integer NOT NULL,
    record_offset bigint NOT NULL,
    refused_at bigint NOT NULL,
    cause text NOT NULL,
    headers text NOT NULL,
    body bytea NOT NULL,
    body_size integer NOT NULL,
    bytes_through bigint NOT NULL
);
CREATE TABLE public.segments (
    last_entry bigint NOT NULL,
    inbox_groups bytea NOT NULL
);
CREATE TABLE public.series_ends (
    series bigint NOT NULL,
    message_id bigint NOT NULL
);
CREATE TABLE public.sinks (
    subscriber_id bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    subscriber text NOT NULL,
    url text NOT NULL,
    end_url text,
    style text NOT NULL,
    expires_at bigint,
    ending text,
    window_id bigint
);
CREATE TABLE public.skips (
    subscriber_id bigint NOT NULL,
    delivery integer NOT NULL,
    place integer NOT NULL,
    entry bigint NOT NULL
);
CREATE TABLE public.subscribers (
    id bigint NOT NULL,
    name text NOT NULL,
    token_hash text,
    scope text,
    managed boolean NOT NULL,
    made_after_entry bigint NOT NULL,
    last_subscription bigint NOT NULL,
    self_registered boolean DEFAULT false NOT NULL,
    quotas text DEFAULT ''::text NOT NULL,
    context text DEFAULT '{}'::text NOT NULL,
    checksum integer
);
CREATE TABLE public.subscriptions (
    subscriber_id bigint NOT NULL,
    number bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    delivery integer NOT NULL,
    json text NOT NULL,
    retired_at bigint,
    suspension text,
    charged_characters integer,
    charged_unindexed integer,
    charged_evaluated integer,
    name_checksum integer,
    json_checksum integer,
    charged_memory integer,
    delivery_name text COLLATE pg_catalog."C"
);
CREATE TABLE public.windows (
    id bigint NOT NULL,
    start bigint NOT NULL,
    through bigint NOT NULL,
    slots bytea,
    gap boolean DEFAULT false NOT NULL,
    revision bigint DEFAULT 0 NOT NULL,
    epoch bigint DEFAULT 0 NOT NULL,
    failures integer DEFAULT 0 NOT NULL,
    failing_since bigint DEFAULT 0 NOT NULL,
    due bigint DEFAULT 0 NOT NULL,
    attempts bigint DEFAULT 0 NOT NULL,
    failed integer DEFAULT 0 NOT NULL,
    failed_bytes bigint DEFAULT 0 NOT NULL,
    last_failed bigint DEFAULT 0 NOT NULL,
    untaken_since bigint DEFAULT 0 NOT NULL,
    open_page bytea
);
INSERT INTO public.additions VALUES (3, 1, 2);
INSERT INTO public.additions VALUES (4, 1, 3);
INSERT INTO public.additions VALUES (5, 1, 4);
INSERT INTO public.additions VALUES (6, 1, 5);
INSERT INTO public.additions VALUES (7, 1, 6);
INSERT INTO public.additions VALUES (8, 1, 7);
INSERT INTO public.additions VALUES (9, 1, 8);
INSERT INTO public.additions VALUES (10, 2, 1);
INSERT INTO public.additions VALUES (11, 3, 1);
INSERT INTO public.additions VALUES (12, 3, 2);
INSERT INTO public.additions VALUES (13, 1, 9);
INSERT INTO public.additions VALUES (14, 6, 1);
INSERT INTO public.additions VALUES (15, 7, 1);
INSERT INTO public.additions VALUES (16, 7, 2);
INSERT INTO public.additions VALUES (17, 8, 1);
INSERT INTO public.additions VALUES (18, 9, 1);
INSERT INTO public.arrivals VALUES ('hq gap-6 1772357400000', 1772357400000);
INSERT INTO public.arrivals VALUES ('hq 7 1772357400000', 1772357400000);
INSERT INTO public.attempt_pages VALUES (5, 1, true, '\x01c0ebeec5ca330096eff3e0828799030100000574616b656e0002c0ebeec5ca330097eff3e0828799030100000574616b656e0003c0ebeec5ca330098eff3e0828799030100000574616b656e0004c0ebeec5ca330099eff3e0828799030100000574616b656e0005c0ebeec5ca33009aeff3e0828799030100000574616b656e0006c0ebeec5ca33009beff3e0828799030100000574616b656e0007c0ebeec5ca33009ceff3e0828799030100000574616b656e0008c0ebeec5ca33009deff3e0828799030100000574616b656e0009c0ebeec5ca33009eeff3e0828799030100000574616b656e000ac0ebeec5ca33009feff3e0828799030100000574616b656e000bc0ebeec5ca3300a0eff3e0828799030100000574616b656e000cc0ebeec5ca3300a1eff3e0828799030100000574616b656e000dc0ebeec5ca3300a2eff3e0828799030100000574616b656e000ec0ebeec5ca3300a3eff3e0828799030100000574616b656e000fc0ebeec5ca3300a4eff3e0828799030100000574616b656e00');
INSERT INTO public.broker_identity VALUES (1, 'o814bkr04e');
INSERT INTO public.context_log VALUES (1, '2 {"logged":true}
');
INSERT INTO public.counters VALUES ('SETTLED_MESSAGES', 0);
INSERT INTO public.counters VALUES ('SETTLED_MATCHES', 0);
INSERT INTO public.counters VALUES ('LEAP', 1799042284565000);
INSERT INTO public.counters VALUES ('DROPPED', 1);
INSERT INTO public.counters VALUES ('DROPPED_BYTES', 163);
INSERT INTO public.counters VALUES ('GAP', 1799042281306001);
INSERT INTO public.counters VALUES ('PUBLISHER', 1);
INSERT INTO public.counters VALUES ('KEYED', 1799042281306032);
INSERT INTO public.counters VALUES ('MESSAGES', 37);
INSERT INTO public.counters VALUES ('MESSAGE_BYTES', 754);
INSERT INTO public.counters VALUES ('SUBSCRIBER', 9);
INSERT INTO public.counters VALUES ('ADDED', 18);
INSERT INTO public.counters VALUES ('ENTRY', 1799042284565006);
INSERT INTO public.counters VALUES ('APPENDED_BYTES', 6600);
INSERT INTO public.counters VALUES ('COMMIT', 1799042284565032);
INSERT INTO public.counters VALUES ('INDEXED', 1799042284565004);
INSERT INTO public.counters VALUES ('WINDOW', 6);
INSERT INTO public.deliveries VALUES (1, 3, 'webhook', 'URL', 'http://127.0.0.1:1/hook', '{}', 'CLOUDEVENTS', NULL, 1, NULL, 1, 0, false, 'whsec_Ed67hdsjw0fzaXhMBlfbqrSqWE99KIi99DcLh5IKQ9o=', NULL, 0, 'ACTIVE', NULL, 0, NULL);
INSERT INTO public.deliveries VALUES (2, 3, 'email', 'EMAIL', 'hook@example.org', '{}', 'NOTIFICATION', NULL, 1, NULL, 1, 0, false, 'whsec_0cLO1qDr7GsO635zVvXTLa72LotHv5PRrQn/KJMtkL8=', NULL, 0, 'ACTIVE', NULL, 0, NULL);
INSERT INTO public.deliveries VALUES (3, 4, 'email', 'EMAIL', 'daily@example.org', '{}', 'NOTIFICATION', NULL, 1, NULL, 1, 0, false, 'whsec_WcLDG6jLZD7e3z7ATb6ia5Wwi8cgxoumGWXKTj0/vq8=', NULL, 0, 'ACTIVE', NULL, 0, NULL);
INSERT INTO public.deliveries VALUES (5, 7, 'ticks', 'URL', 'http://127.0.0.1:1/ticks', '{}', 'NOTIFICATION', NULL, 1, NULL, 1, 0, false, 'whsec_ABBIKR4x7nBKD2HVudOtgndcpv4oAOyyZSaPCS+jg+k=', NULL, 0, 'ACTIVE', NULL, 0, NULL);
INSERT INTO public.deliveries VALUES (6, 0, 'crew', NULL, NULL, '{}', 'NOTIFICATION', NULL, 1, NULL, 1, 1, false, '', NULL, 0, 'ACTIVE', 'rooms', 30, '7e04bd8dd958aa40b4afee193cbf8e5660a542d20bd031f89de9c503200f14da');
INSERT INTO public.digests VALUES (4, 5, NULL, '08:00', 'Europe/Paris');
INSERT INTO public.entries VALUES (1799042281306001, 0, '\x', NULL, 1772357400000, 132, -883873751, 2052256437);
INSERT INTO public.entries VALUES (1799042281306002, 1799042281306002, '\x0101', NULL, 1772357400000, 145, 2036450296, 1740419195);
INSERT INTO public.entries VALUES (1799042281306003, 1799042281306003, '\x0101', NULL, 1772357400000, 223, 145871930, -254982214);
INSERT INTO public.entries VALUES (1799042281306004, 1799042281306004, '\x0101', NULL, 1772357400000, 215, 1483588997, 447486958);
INSERT INTO public.entries VALUES (1799042281306005, 1799042281306005, '\x0101', NULL, 1772357400000, 269, 700305991, -1914835921);
INSERT INTO public.entries VALUES (1799042281306006, 1799042281306006, '\x0101868080800202', NULL, 1772357400000, 150, -1144133119, 245902842);
INSERT INTO public.entries VALUES (1799042281306007, 1799042281306007, '\x0101868080800202', NULL, 1772357400000, 150, -904004157, 1363997093);
INSERT INTO public.entries VALUES (1799042281306008, 1799042281306008, '\x0101868080800202', NULL, 1772357400000, 150, 443926911, 1071685075);
INSERT INTO public.entries VALUES (1799042281306009, 1799042281306009, '\x0101868080800202', NULL, 1772357400000, 150, 1806032573, 1610891660);
INSERT INTO public.entries VALUES (1799042281306010, 1799042281306010, '\x0101868080800202', NULL, 1772357400000, 150, -103422213, -2144787091);
INSERT INTO public.entries VALUES (1799042281306011, 1799042281306011, '\x0101868080800202', NULL, 1772357400000, 150, -2012876487, -540149454);
INSERT INTO public.entries VALUES (1799042281306012, 1799042281306012, '\x0101868080800202', NULL, 1772357400000, 150, -656809850, 1168087646);
INSERT INTO public.entries VALUES (1799042281306013, 1799042281306013, '\x0101868080800202', NULL, 1772357400000, 150, -1458964668, 444286465);
INSERT INTO public.entries VALUES (1799042281306014, 1799042281306014, '\x0101868080800202', NULL, 1772357400000, 150, 997838594, -95018272);
INSERT INTO public.entries VALUES (1799042281306015, 1799042281306015, '\x0101868080800202', NULL, 1772357400000, 150, 1252645056, -1514996033);
INSERT INTO public.entries VALUES (1799042281306016, 1799042281306016, '\x0101868080800202', NULL, 1772357400000, 150, -1756518043, -87925385);
INSERT INTO public.entries VALUES (1799042281306017, 1799042281306017, '\x0101868080800202', NULL, 1772357400000, 150, -425869657, -1524203224);
INSERT INTO public.entries VALUES (1799042281306018, 1799042281306018, '\x0101868080800202', NULL, 1772357400000, 150, 1961723617, 1158407625);
INSERT INTO public.entries VALUES (1799042281306019, 1799042281306019, '\x0101868080800202', NULL, 1772357400000, 150, 87920931, 451885462);
INSERT INTO public.entries VALUES (1799042281306020, 1799042281306020, '\x0101868080800202', NULL, 1772357400000, 150, 1440841884, -2135074054);
INSERT INTO public.entries VALUES (1799042281306021, 1799042281306021, '\x0101868080800202', NULL, 1772357400000, 150, 607229790, -547780955);
INSERT INTO public.entries VALUES (1799042281306022, 1799042281306022, '\x0101868080800202', NULL, 1772357400000, 150, -1237209320, 1064624708);
INSERT INTO public.entries VALUES (1799042281306023, 1799042281306023, '\x0101868080800202', NULL, 1772357400000, 150, -946751270, 1620065819);
INSERT INTO public.entries VALUES (1799042281306024, 1799042281306024, '\x0101868080800202', NULL, 1772357400000, 150, 402230374, 238834285);
INSERT INTO public.entries VALUES (1799042281306025, 1799042281306025, '\x0101868080800202', NULL, 1772357400000, 150, 1714002852, 1373146674);
INSERT INTO public.entries VALUES (1799042281306026, 1799042281306026, '\x0101868080800202', NULL, 1772357400000, 150, -195451934, -1309283629);
INSERT INTO public.entries VALUES (1799042281306027, 1799042281306027, '\x0101868080800202', NULL, 1772357400000, 150, -2054573024, -300861812);
INSERT INTO public.entries VALUES (1799042281306028, 1799042281306028, '\x0101868080800202', NULL, 1772357400000, 150, -715807329, 1950569952);
INSERT INTO public.entries VALUES (1799042281306029, 1799042281306029, '\x0101868080800202', NULL, 1772357400000, 150, -1534741923, 732400063);
INSERT INTO public.entries VALUES (1799042281306030, 1799042281306030, '\x01010701', NULL, 1772357400000, 167, 922061339, 392311370);
INSERT INTO public.entries VALUES (1799042281306031, 1799042281306031, '\x01010701', NULL, 1772357400000, 165, 1193647577, 665848367);
INSERT INTO public.entries VALUES (1799042281306032, 1799042281306032, '\x01010701', NULL, 1772357400000, 163, -1815505518, 904137614);
INSERT INTO public.entries VALUES (1799042281306033, 1799042281306033, '\x0101000100030001828080800201808080800202838080800201', '\x000000010000000100000006000000000000001c5b223c666f756e643e64656c6976657265643c2f666f756e643e225d', 1772357400000, 254, -1905893322, -1373815888);
INSERT INTO public.entries VALUES (1799042284565001, 1799042284565001, '\x010100010001000100040101', '\x00000001000000010000000800000000000000137b227469746c65223a22426f7720736177227d', 1772357400000, 234, 748522389, 212958820);
INSERT INTO public.entries VALUES (1799042284565002, 1799042284565002, '\x0101000100030001828080800201808080800202838080800201', '\x00000001000000010000000600000000000000275b223c666f756e643e77616974696e672061742074686520636166c3a93c2f666f756e643e225d', 1772357400000, 276, 234401311, 1119234303);
INSERT INTO public.entries VALUES (1799042284565003, 1799042284565003, '\x010100010005', NULL, 1772357400000, 178, 536527970, -11541229);
INSERT INTO public.entries VALUES (1799042284565004, 1799042284565004, '\x01010008', NULL, 1772357400000, 148, 1327945181, 800271951);
INSERT INTO public.entries VALUES (1799042284565005, 1799042281306033, '\x0901', NULL, 1772357400000, 134, 456815367, 587867415);
INSERT INTO public.entries VALUES (1799042284565006, 1799042284565002, '\x0901', NULL, 1772357400000, 134, -688259628, -1619768411);
INSERT INTO public.failed VALUES (6, 1799042281306030, 1799042281306030, 1772357400000, 279, 1, 1772357400000, 'a worker gave it back', true, '', '[]', '{}', '\x5b7b2273756273637269626572223a22726f6f6d73222c22737562736372697074696f6e73223a5b22686f74225d7d5d');
INSERT INTO public.feed_arrears VALUES ('warnings', '[["http://127.0.0.1:1/gale.xml","2026-03-01T09:30:00Z",{"link":"http://127.0.0.1:1/gale.xml"},[-8992768221717864395,1515744546890592169,6980194163987889501,-3137855143477047236,6346980053200491093,-714857643838108936],[-8992768221717864395,1515744546890592169,6346980053200491093,-714857643838108936]]]');
INSERT INTO public.feed_marks VALUES ('harbour', '\x667fdc0eedaaf38c08541264981129a1244ed77dcd4e57d641398b1ea1a9c90e654550d6d0c85bd0108fbb07a6d80b2b920edf7f385782a2ecb4b88912ff8a55daab3de2d2cde15e46c647aedf41693f855444a8b59d7e527f0ed0732ddfb3c8');
INSERT INTO public.feeds VALUES ('harbour', -4142585640563345239, 'http://127.0.0.1:45271/news.xml', 900, '["News"]', true, 'GUID', false, 'OK', 1772358300000, 1772357400000, 1772357400000, 0, NULL, 'Harbour', 2, '[]', 2, 0, NULL, '"1"', NULL, true, '{}', NULL, 0);
INSERT INTO public.feeds VALUES ('warnings', 7569792306047631241, 'http://127.0.0.1:38095/news.xml', 900, '[]', true, 'GUID', true, 'FAILING', 1772358300000, 1772357400000, NULL, 1, 'http://127.0.0.1:1/gale.xml: the connection could not be made, or broke', 'Harbour', 1, '[]', 0, 0, NULL, NULL, NULL, true, '{}', NULL, 0);
INSERT INTO public.flyway_schema_history VALUES (1, '1', 'subscribers and log', 'SQL', 'V1__subscribers_and_log.sql', -1655523750, 'tamis', '2027-01-04 05:58:00.897619', 11, true);
INSERT INTO public.flyway_schema_history VALUES (2, '2', 'schema and publishers', 'SQL', 'V2__schema_and_publishers.sql', -483983946, 'tamis', '2027-01-04 05:58:00.914865', 4, true);
INSERT INTO public.flyway_schema_history VALUES (3, '3', 'outlets', 'SQL', 'V3__outlets.sql', 575296364, 'tamis', '2027-01-04 05:58:00.92449', 4, true);
INSERT INTO public.flyway_schema_history VALUES (4, '4', 'history', 'SQL', 'V4__history.sql', -988384182, 'tamis', '2027-01-04 05:58:00.941347', 5, true);
INSERT INTO public.flyway_schema_history VALUES (5, '5', 'quotas', 'SQL', 'V5__quotas.sql', -1490318029, 'tamis', '2027-01-04 05:58:00.951006', 2, true);
INSERT INTO public.flyway_schema_history VALUES (6, '6', 'webhook formats', 'SQL', 'V6__webhook_formats.sql', -1195563216, 'tamis', '2027-01-04 05:58:00.956768', 1, true);
INSERT INTO public.flyway_schema_history VALUES (7, '7', 'contexts', 'SQL', 'V7__contexts.sql', 1547358865, 'tamis', '2027-01-04 05:58:00.960672', 0, true);
INSERT INTO public.flyway_schema_history VALUES (8, '8', 'sinks', 'SQL', 'V8__sinks.sql', -1257158184, 'tamis', '2027-01-04 05:58:00.963537', 2, true);
INSERT INTO public.flyway_schema_history VALUES (9, '9', 'links', 'SQL', 'V9__links.sql', -87647927, 'tamis', '2027-01-04 05:58:00.96823', 5, true);
INSERT INTO public.flyway_schema_history VALUES (10, '10', 'feeds', 'SQL', 'V10__feeds.sql', -378421508, 'tamis', '2027-01-04 05:58:00.977613', 2, true);
INSERT INTO public.flyway_schema_history VALUES (11, '11', 'inlets', 'SQL', 'V11__inlets.sql', 604956247, 'tamis', '2027-01-04 05:58:00.98256', 1, true);
INSERT INTO public.flyway_schema_history VALUES (12, '12', 'checksums', 'SQL', 'V12__checksums.sql', -97501081, 'tamis', '2027-01-04 05:58:00.985678', 1, true);
INSERT INTO public.flyway_schema_history VALUES (13, '13', 'leaps', 'SQL', 'V13__leaps.sql', 1470714797, 'tamis', '2027-01-04 05:58:00.988721', 2, true);
INSERT INTO public.flyway_schema_history VALUES (14, '14', 'context log and key makers', 'SQL', 'V14__context_log_and_key_makers.sql', -680103815, 'tamis', '2027-01-04 05:58:00.99344', 7, true);
INSERT INTO public.flyway_schema_history VALUES (15, '15', 'inputs', 'SQL', 'V15__inputs.sql', -917626982, 'tamis', '2027-01-04 05:58:01.004592', 7, true);
INSERT INTO public.flyway_schema_history VALUES (16, '16', 'skips and memory', 'SQL', 'V16__skips_and_memory.sql', -1759597484, 'tamis', '2027-01-04 05:58:01.015194', 2, true);
INSERT INTO public.flyway_schema_history VALUES (17, '17', 'feed headers', 'SQL', 'V17__feed_headers.sql', 761570932, 'tamis', '2027-01-04 05:58:01.020096', 2, true);
INSERT INTO public.flyway_schema_history VALUES (18, '18', 'keys', 'SQL', 'V18__keys.sql', -1401434571, 'tamis', '2027-01-04 05:58:01.02448', 2, true);
INSERT INTO public.flyway_schema_history VALUES (19, '19', 'windows', 'SQL', 'V19__windows.sql', 1113370894, 'tamis', '2027-01-04 05:58:01.028743', 9, true);
INSERT INTO public.flyway_schema_history VALUES (20, '20', 'figures', 'SQL', 'V20__figures.sql', -1682771382, 'tamis', '2027-01-04 05:58:01.041207', 1, true);
INSERT INTO public.flyway_schema_history VALUES (21, '21', 'summary room', 'SQL', 'V21__summary_room.sql', -1460905601, 'tamis', '2027-01-04 05:58:01.043994', 0, true);
INSERT INTO public.flyway_schema_history VALUES (22, '22', 'attempt pages', 'SQL', 'V22__attempt_pages.sql', -863530817, 'tamis', '2027-01-04 05:58:01.045923', 2, true);
INSERT INTO public.gaps VALUES (1799042281306001, 'hq gap-6 1772357400000 hq');
INSERT INTO public.inlets VALUES ('orders-0', 41, 'orders', 0, NULL, 0, 1, 0);
INSERT INTO public.leaps VALUES (1799042281306000, 6, 1);
INSERT INTO public.leaps VALUES (1799042284565000, 1799042281306085, 1799042281306033);
INSERT INTO public.links VALUES ('hq', -1745824077246817848, 'http://127.0.0.1:1', 'branch', 'upstream-token', 'hq', '7', 1772357400000, 0, NULL, NULL, NULL, NULL, 0, 0, 1, 0, 0, 1, 100, 0, NULL, NULL, 0, 0, NULL, 0, NULL, NULL);
INSERT INTO public.losses VALUES (1, 0, 1);
INSERT INTO public.messages VALUES (1799042281306002, 1772357400000, 1, 'JSON', NULL, NULL, NULL, '\x7b227072696365223a377d', 'hq 7 1772357400000 hq', 1533151956, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306003, 1772357400000, 1, 'XML', NULL, '["News"]', '{"feed":"harbour","title":"flood","text":"flood"}', '\x3c6974656d3e3c677569643e75726e3a666c6f6f643c2f677569643e3c7469746c653e666c6f6f643c2f7469746c653e3c2f6974656d3e', NULL, 520374868, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306004, 1772357400000, 1, 'XML', NULL, '["News"]', '{"feed":"harbour","title":"ebb","text":"ebb"}', '\x3c6974656d3e3c677569643e75726e3a6562623c2f677569643e3c7469746c653e6562623c2f7469746c653e3c2f6974656d3e', NULL, -772198736, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306005, 1772357400000, 1, 'XML', NULL, NULL, NULL, '\x3c736c6f772f3e', NULL, 117309402, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306006, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227469636b223a317d', NULL, -1364583173, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306007, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227469636b223a317d', NULL, -1260455246, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306008, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227469636b223a317d', NULL, 540506885, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306009, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227469636b223a317d', NULL, 977509708, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306010, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227469636b223a317d', NULL, 350140311, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306011, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227469636b223a317d', NULL, 246043102, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306012, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227469636b223a317d', NULL, 1239736865, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306013, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227469636b223a317d', NULL, 1401947240, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306014, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227469636b223a317d', NULL, 2098015923, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306015, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227469636b223a317d', NULL, 1736034554, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306016, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227469636b223a317d', NULL, 295307551, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306017, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227469636b223a317d', NULL, 200208214, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306018, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227469636b223a317d', NULL, 628344205, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306019, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227469636b223a317d', NULL, 1057432516, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306020, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227469636b223a317d', NULL, 2018086971, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306021, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227469636b223a317d', NULL, 1648195186, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306022, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227469636b223a317d', NULL, 1285577897, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306023, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227469636b223a317d', NULL, 1456782048, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306024, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227469636b223a317d', NULL, -1036174505, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306025, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227469636b223a317d', NULL, -666247906, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306026, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227469636b223a317d', NULL, -153815099, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306027, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227469636b223a317d', NULL, -325054068, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306028, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227469636b223a317d', NULL, -1410424205, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306029, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227469636b223a317d', NULL, -1315290054, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306030, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b22726f6f6d223a226174746963222c2274656d70223a35367d', NULL, 2059042549, '\x6174746963', 5432549544197618120, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306031, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b22726f6f6d223a2268616c6c222c2274656d70223a36307d', NULL, -617421997, '\x68616c6c', 5350335346882411324, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306032, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b22726f6f6d223a2264656e222c2274656d70223a37307d', NULL, 1199983487, '\x64656e', 5581407628636179711, NULL, NULL);
INSERT INTO public.messages VALUES (1799042281306033, 1772357400000, 7, 'XML', NULL, NULL, NULL, '\x3c6c6f743e3c7469746c653e64656c6976657265643c2f7469746c653e3c70726963653e31353c2f70726963653e3c2f6c6f743e', NULL, 1872191369, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042284565001, 1772357400000, 6, 'JSON', NULL, '["Sale"]', '{"tenant":"7"}', '\x7b227469746c65223a22426f7720736177222c227072696365223a382c227368656c66223a2253617773227d', NULL, -352924665, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042284565002, 1772357400000, 7, 'XML', NULL, NULL, NULL, '\x3c6c6f743e3c7469746c653e77616974696e672061742074686520636166c3a93c2f7469746c653e3c70726963653e31353c2f70726963653e3c2f6c6f743e', NULL, 345196406, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042284565003, 1772357400000, 3, 'JSON', NULL, NULL, NULL, '\x7b227469746c65223a225468c3a969c3a8726520f09fab96222c227072696365223a31322e35307d', NULL, 2005917704, NULL, NULL, NULL, NULL);
INSERT INTO public.messages VALUES (1799042284565004, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227072696365223a39397d', NULL, -694704300, NULL, NULL, NULL, NULL);
INSERT INTO public.patterns VALUES (1, 'saws', '{"id":"saws","topics":["Sale"],"defaults":{"shelf":"Saws"},"require":"price < 50"}');
INSERT INTO public.positions VALUES (1, 0, 1799042284565001);
INSERT INTO public.postings VALUES (1799042281306004, 0, 2, 1799042281306001, '\x03010101', -1218853528);
INSERT INTO public.postings VALUES (1799042281306008, 0, 2, 1799042281306005, '\x0400010101', 511162272);
INSERT INTO public.postings VALUES (1799042281306008, 8388608, 128, 1799042281306005, '\x03010101', 1507038112);
INSERT INTO public.postings VALUES (1799042281306012, 0, 2, 1799042281306009, '\x0400010101', -716521430);
INSERT INTO public.postings VALUES (1799042281306012, 8388608, 128, 1799042281306009, '\x0400010101', 391683181);
INSERT INTO public.postings VALUES (1799042281306016, 0, 2, 1799042281306013, '\x0400010101', -1466211377);
INSERT INTO public.postings VALUES (1799042281306016, 8388608, 128, 1799042281306013, '\x0400010101', 1787379592);
INSERT INTO public.postings VALUES (1799042281306020, 0, 2, 1799042281306017, '\x0400010101', 323987499);
INSERT INTO public.postings VALUES (1799042281306020, 8388608, 128, 1799042281306017, '\x0400010101', -782371732);
INSERT INTO public.postings VALUES (1799042281306024, 0, 2, 1799042281306021, '\x0400010101', -1729691599);
INSERT INTO public.postings VALUES (1799042281306024, 8388608, 128, 1799042281306021, '\x0400010101', 1526029430);
INSERT INTO public.postings VALUES (1799042281306028, 0, 2, 1799042281306025, '\x0400010101', 1406826427);
INSERT INTO public.postings VALUES (1799042281306028, 8388608, 128, 1799042281306025, '\x0400010101', -1849152516);
INSERT INTO public.postings VALUES (1799042281306032, 0, 258, 1799042281306029, '\x040001010103010101', 768289093);
INSERT INTO public.postings VALUES (1799042281306032, 8388608, 128, 1799042281306029, '\x0100', -1286662582);
INSERT INTO public.postings VALUES (1799042281306033, 0, 2, 1799042281306033, '\x0100', -1814751502);
INSERT INTO public.postings VALUES (1799042281306033, 8388608, 8, 1799042281306033, '\x0100', -865986930);
INSERT INTO public.postings VALUES (1799042281306033, 16777216, 8, 1799042281306033, '\x0100', -1777603728);
INSERT INTO public.postings VALUES (1799042281306033, 25165824, 64, 1799042281306033, '\x0100', -1121498741);
INSERT INTO public.postings VALUES (1799042284565004, 0, 6, 1799042284565001, '\x04000101010100', 1614421931);
INSERT INTO public.postings VALUES (1799042284565004, 8388608, 8, 1799042284565001, '\x0101', -1484495548);
INSERT INTO public.postings VALUES (1799042284565004, 16777216, 8, 1799042284565001, '\x0101', -34760518);
INSERT INTO public.postings VALUES (1799042284565004, 25165824, 64, 1799042284565001, '\x0101', -691979711);
INSERT INTO public.publication_schema VALUES ('<schema>
  <domain name="shelves" type="hierarchical">
    <node name="Tools">
      <node name="Saws"/>
    </node>
  </domain>
  <attribute name="shelf" domain="shelves"/>
  <attribute name="price" domain="numeric"/>
  <attribute name="title" domain="string"/>
  <topic name="News">
  </topic>
  <topic name="Sale">
    <mandatory attribute="shelf"/>
    <optional attribute="price"/>
    <optional attribute="title"/>
  </topic>
</schema>
');
INSERT INTO public.publishers VALUES (1, 'shop', 'ce252334cfbf29828378322c646a7bd322ebd1142d780f4b183cabb06949e15f', '{"tenant":"7"}', false, false, 100000);
INSERT INTO public.read_keys VALUES ('e5db601fafb904898884efa59447a80508b5bf5f2e87f758f475c9516144c4b5', 'e5db601fafb90489', 1, 1772357400000, 1798761600000, NULL, '5baac627bb64b38e14e5126d8c613d8e927ec74760a57ee672f80bfba6a1ce01');
INSERT INTO public.receipts VALUES (1, 'sale-1', '6b06a346cb1f57f3851e8326616b494ab130e6ea9ae2014d0d9936b8a7b73fa7', 1799042284565001, 1, 6, 1772357400000);
INSERT INTO public.refused_records VALUES (1, 'orders', 0, 40, 1772357400000, 'line 1, column 1: expected a JSON object, but found 0xC3', '{}', '\x00ff', 2, 4);
INSERT INTO public.segments VALUES (1799042281306004, '\x0001');
INSERT INTO public.segments VALUES (1799042281306008, '\x0001ffffff0301');
INSERT INTO public.segments VALUES (1799042281306012, '\x0001ffffff0301');
INSERT INTO public.segments VALUES (1799042281306016, '\x0001ffffff0301');
INSERT INTO public.segments VALUES (1799042281306020, '\x0001ffffff0301');
INSERT INTO public.segments VALUES (1799042281306024, '\x0001ffffff0301');
INSERT INTO public.segments VALUES (1799042281306028, '\x0001ffffff0301');
INSERT INTO public.segments VALUES (1799042281306032, '\x0001ffffff0301');
INSERT INTO public.segments VALUES (1799042281306033, '\x0001ffffff0301ffffff0301ffffff0301');
INSERT INTO public.segments VALUES (1799042284565004, '\x0001ffffff0301ffffff0301ffffff0301');
INSERT INTO public.series_ends VALUES (5350335346882411324, 1799042281306031);
INSERT INTO public.series_ends VALUES (5432549544197618120, 1799042281306030);
INSERT INTO public.series_ends VALUES (5581407628636179711, 1799042281306032);
INSERT INTO public.sinks VALUES (6, 'soap-096a86c5-71b2-455b-8590-66ac05f5f3cd', 'soap', 'http://127.0.0.1:1/soap', NULL, '{"wrapped":"false","endParameters":"","protocol":"EVENTING_2011","parameters":"","soap":"V1_2","manager":"http://127.0.0.1:33385/soap/eventing-2011/soap/soap-096a86c5-71b2-455b-8590-66ac05f5f3cd","addressing":"V2005","topic":""}', 1772400600000, NULL, 4);
INSERT INTO public.skips VALUES (7, 0, 149, 1799042281306005);
INSERT INTO public.subscribers VALUES (4, 'daily', '633c554fef8a40f8e2eecdade71bbf6c4e8887d4dec2893ac92b60dc5dff1a65', NULL, false, 1799042281306002, 0, false, '', '{}', -842715376);
INSERT INTO public.subscribers VALUES (5, 'stranger', '890fec4da3090e1f1ab508349dd98fb9757026cdf05fedd04669e845c2fcad86', NULL, false, 1799042281306002, 0, true, '', '{}', -438945391);
INSERT INTO public.subscribers VALUES (2, 'bob', 'cb0329d97687f4a38f60f78d60429f954974e5ff8ad8985a1d64f09f832e52d7', 'header(''tenant'') = ''7''', true, 1799042281306002, 1, false, '', '{}', -286044380);
INSERT INTO public.subscribers VALUES (3, 'hook', '98533610dbb5022a52ed90f46b9b30ba57a66b56bc79c540520d3fea755470de', NULL, false, 1799042281306002, 2, false, '', '{}', -1611697188);
INSERT INTO public.subscribers VALUES (6, 'soap', NULL, NULL, false, 1799042281306002, 1, false, '', '{}', -265650910);
INSERT INTO public.subscribers VALUES (1, 'ann', '07a815831414982c55650a0e7a3e357c4984d1e59f7f86b55256cdcdf8ec49ff', NULL, false, 0, 9, false, 'streams=3', '{"limit":10.5,"home":{"city":"Zürich"}}', 1331203344);
INSERT INTO public.subscribers VALUES (7, 'busy', '3e77e0194858b7336a33a98f59a1414a8a97d1137d704952635f0c1ac88f3a74', NULL, false, 1799042281306004, 2, false, '', '{}', 1857007387);
INSERT INTO public.subscribers VALUES (8, 'rooms', '5e42d464a2bf4cbb2d84a80b9d9b8859d554c76c2b4df59aa9f0c087d39b8e02', NULL, false, 1799042281306029, 1, false, '', '{}', 999038776);
INSERT INTO public.subscribers VALUES (9, 'late', NULL, NULL, false, 1799042284565004, 1, false, '', '{}', -244386652);
INSERT INTO public.subscriptions VALUES (1, 2, 'bon marché', 0, '{"id":"bon marché","subscriber":"ann","filter":"price < 20"}', NULL, NULL, NULL, NULL, NULL, 1384778685, -615664769, NULL, NULL);
INSERT INTO public.subscriptions VALUES (1, 3, 'tools', 0, '{"id":"tools","subscriber":"ann","filter":"shelf IS KIND OF ''Tools''","topics":["Sale"]}', NULL, NULL, NULL, NULL, NULL, 331063730, -502400799, NULL, NULL);
INSERT INTO public.subscriptions VALUES (1, 4, 'limit', 0, '{"id":"limit","subscriber":"ann","filter":"price < $limit","expires":"2026-04-01T00:00:00Z"}', NULL, NULL, NULL, NULL, NULL, -1722190624, 1478510581, NULL, NULL);
INSERT INTO public.subscriptions VALUES (1, 5, 'xpath', 0, '{"id":"xpath","subscriber":"ann","xpath":"/lot[price < 20]"}', NULL, NULL, NULL, NULL, NULL, 1643757890, 1734651534, NULL, NULL);
INSERT INTO public.subscriptions VALUES (1, 6, 'xquery', 0, '{"id":"xquery","subscriber":"ann","xquery":"/lot/title ! <found>{string()}</found>"}', NULL, NULL, NULL, NULL, NULL, 1562849567, -1502003265, NULL, NULL);
INSERT INTO public.subscriptions VALUES (1, 7, 'pattern', 0, '{"id":"pattern","subscriber":"ann","pattern":{"title":[{"prefix":"Th"}]}}', NULL, NULL, NULL, NULL, NULL, 843058655, -475019544, NULL, NULL);
INSERT INTO public.subscriptions VALUES (1, 8, 'select', 0, '{"id":"select","subscriber":"ann","filter":"shelf = ''Saws''","select":["title"]}', NULL, NULL, NULL, NULL, NULL, -566104517, -1333973826, NULL, NULL);
INSERT INTO public.subscriptions VALUES (2, 1, 'all', 0, '{"id":"all","subscriber":"bob","filter":"TRUE"}', NULL, NULL, NULL, NULL, NULL, 854520983, -1139035654, NULL, NULL);
INSERT INTO public.subscriptions VALUES (3, 1, 'hooked', 1, '{"id":"hooked","subscriber":"hook","xpath":"/lot","delivery":"webhook"}', NULL, NULL, NULL, NULL, NULL, -8641359, -539440912, NULL, NULL);
INSERT INTO public.subscriptions VALUES (3, 2, 'mailed', 2, '{"id":"mailed","subscriber":"hook","xpath":"/lot","delivery":"email"}', NULL, NULL, NULL, NULL, NULL, -618746446, -1155053427, NULL, NULL);
INSERT INTO public.subscriptions VALUES (1, 9, 'own', 0, '{"id":"own","subscriber":"ann","filter":"price = 99"}', NULL, NULL, 53, 0, 0, 11702305, -910682144, 1874, NULL);
INSERT INTO public.subscriptions VALUES (6, 1, 'soap-096a86c5-71b2-455b-8590-66ac05f5f3cd', 3, '{"id":"soap-096a86c5-71b2-455b-8590-66ac05f5f3cd","subscriber":"soap","xpath":"/lot","version":"1.0","delivery":"soap","expires":"2026-03-01T21:30:00Z"}', NULL, NULL, NULL, NULL, NULL, 336642216, 694203893, NULL, NULL);
INSERT INTO public.subscriptions VALUES (7, 1, 'endless', 0, '{"id":"endless","subscriber":"busy","xquery":"/slow[count(for $i in 1 to 100000, $j in 1 to 100000 return $i * $j) = 7]"}', NULL, NULL, NULL, NULL, NULL, -2072059085, -1304855655, NULL, NULL);
INSERT INTO public.subscriptions VALUES (7, 2, 'ticks', 1, '{"id":"ticks","subscriber":"busy","filter":"tick = 1","delivery":"ticks"}', NULL, NULL, NULL, NULL, NULL, -434695348, -1686971716, NULL, 'ticks');
INSERT INTO public.subscriptions VALUES (8, 1, 'hot', 0, '{"id":"hot","subscriber":"rooms","filter":"temp > 55","on":"enter"}', NULL, NULL, NULL, NULL, NULL, -186728474, 1504072199, NULL, NULL);
INSERT INTO public.subscriptions VALUES (1, 1, 'gone', 0, '', 1772357400000, NULL, NULL, NULL, NULL, -1639750689, NULL, NULL, NULL);
INSERT INTO public.subscriptions VALUES (9, 1, 'replayed', 0, '{"id":"replayed","subscriber":"late","xpath":"/lot"}', NULL, NULL, NULL, NULL, NULL, 54000935, 1717629683, NULL, NULL);
INSERT INTO public.windows VALUES (3, 1799042281306002, 1799042281306002, NULL, false, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, NULL);
INSERT INTO public.windows VALUES (5, 1799042281306004, 1799042281306029, NULL, false, 24, 0, 0, 0, 0, 24, 0, 0, 0, 0, '\x10c0ebeec5ca3300a5eff3e0828799030100000574616b656e0011c0ebeec5ca3300a6eff3e0828799030100000574616b656e0012c0ebeec5ca3300a7eff3e0828799030100000574616b656e0013c0ebeec5ca3300a8eff3e0828799030100000574616b656e0014c0ebeec5ca3300a9eff3e0828799030100000574616b656e0015c0ebeec5ca3300aaeff3e0828799030100000574616b656e0016c0ebeec5ca3300abeff3e0828799030100000574616b656e0017c0ebeec5ca3300aceff3e0828799030100000574616b656e0018c0ebeec5ca3300adeff3e0828799030100000574616b656e00');
INSERT INTO public.windows VALUES (6, 1799042281306029, 1799042281306031, '\xdedee7c1858eb20601010000f0d5f0c5ca3300', false, 3, 0, 0, 0, 0, 1, 1, 279, 1799042281306030, 0, NULL);
INSERT INTO public.windows VALUES (1, 1799042281306002, 1799042281306033, NULL, false, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, '\x01c0ebeec5ca3300b1eff3e0828799030100000574616b656e00');
INSERT INTO public.windows VALUES (2, 1799042281306002, 1799042281306033, NULL, false, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, '\x01c0ebeec5ca3300b1eff3e0828799030100000574616b656e00');
INSERT INTO public.windows VALUES (4, 1799042281306002, 1799042281306033, NULL, false, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, '\x01c0ebeec5ca3301b1eff3e0828799030100000574616b656e00');
ALTER TABLE ONLY public.additions
    ADD CONSTRAINT additions_pkey PRIMARY KEY (serial);
ALTER TABLE ONLY public.arrivals
    ADD CONSTRAINT arrivals_pkey PRIMARY KEY (origin);
ALTER TABLE ONLY public.attempt_pages
    ADD CONSTRAINT attempt_pages_pkey PRIMARY KEY (window_id, number);
ALTER TABLE ONLY public.broker_identity
    ADD CONSTRAINT broker_identity_pkey PRIMARY KEY (one);
ALTER TABLE ONLY public.counters
    ADD CONSTRAINT counters_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.digests
    ADD CONSTRAINT digests_pkey PRIMARY KEY (subscriber_id);
ALTER TABLE ONLY public.entries
    ADD CONSTRAINT entries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.failed
    ADD CONSTRAINT failed_pkey PRIMARY KEY (window_id, entry);
ALTER TABLE ONLY public.feed_arrears
    ADD CONSTRAINT feed_arrears_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.feed_marks
    ADD CONSTRAINT feed_marks_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.feeds
    ADD CONSTRAINT feeds_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.flyway_schema_history
    ADD CONSTRAINT flyway_schema_history_pk PRIMARY KEY (installed_rank);
ALTER TABLE ONLY public.gaps
    ADD CONSTRAINT gaps_pkey PRIMARY KEY (entry);
ALTER TABLE ONLY public.inlets
    ADD CONSTRAINT inlets_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.leaps
    ADD CONSTRAINT leaps_pkey PRIMARY KEY (landed);
ALTER TABLE ONLY public.links
    ADD CONSTRAINT links_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.losses
    ADD CONSTRAINT losses_pkey PRIMARY KEY (subscriber_id, delivery);
ALTER TABLE ONLY public.messages
    ADD CONSTRAINT messages_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.patterns
    ADD CONSTRAINT patterns_pkey PRIMARY KEY (publisher_id, name);
ALTER TABLE ONLY public.positions
    ADD CONSTRAINT positions_pkey PRIMARY KEY (subscriber_id, delivery);
ALTER TABLE ONLY public.postings
    ADD CONSTRAINT postings_pkey PRIMARY KEY (last_entry, inbox_group);
ALTER TABLE ONLY public.publishers
    ADD CONSTRAINT publishers_name_key UNIQUE (name);
ALTER TABLE ONLY public.publishers
    ADD CONSTRAINT publishers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.read_keys
    ADD CONSTRAINT read_keys_pkey PRIMARY KEY (key_hash);
ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (publisher_id, idempotency_key);
ALTER TABLE ONLY public.refused_records
    ADD CONSTRAINT refused_records_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.segments
    ADD CONSTRAINT segments_pkey PRIMARY KEY (last_entry);
ALTER TABLE ONLY public.series_ends
    ADD CONSTRAINT series_ends_pkey PRIMARY KEY (series);
ALTER TABLE ONLY public.sinks
    ADD CONSTRAINT sinks_pkey PRIMARY KEY (subscriber_id, name);
ALTER TABLE ONLY public.skips
    ADD CONSTRAINT skips_pkey PRIMARY KEY (subscriber_id, delivery, place);
ALTER TABLE ONLY public.subscribers
    ADD CONSTRAINT subscribers_name_key UNIQUE (name);
ALTER TABLE ONLY public.subscribers
    ADD CONSTRAINT subscribers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.subscriptions
    ADD CONSTRAINT subscriptions_pkey PRIMARY KEY (subscriber_id, number);
ALTER TABLE ONLY public.windows
    ADD CONSTRAINT windows_pkey PRIMARY KEY (id);
CREATE INDEX arrivals_by_age ON public.arrivals USING btree (arrived_at);
CREATE UNIQUE INDEX deliveries_by_name ON public.deliveries USING btree (subscriber_id, name);
CREATE INDEX entries_replayed ON public.entries USING btree (message_id) WHERE (id <> message_id);
CREATE INDEX failed_by_message ON public.failed USING btree (message_id);
CREATE INDEX feeds_by_due_at ON public.feeds USING btree (due_at);
CREATE INDEX flyway_schema_history_s_idx ON public.flyway_schema_history USING btree (success);
CREATE INDEX messages_unmatched ON public.messages USING btree (id) WHERE (matches = 0);
CREATE INDEX messages_with_keys ON public.messages USING btree (id, series) WHERE (series IS NOT NULL);
CREATE INDEX postings_by_group ON public.postings USING btree (inbox_group, last_entry, present);
CREATE INDEX receipts_by_age ON public.receipts USING btree (made_at);
CREATE INDEX refused_records_by_bytes ON public.refused_records USING btree (bytes_through);
CREATE UNIQUE INDEX sinks_by_window ON public.sinks USING btree (window_id);
CREATE INDEX subscribers_self_registered ON public.subscribers USING btree (id) WHERE self_registered;
CREATE INDEX subscriptions_by_delivery ON public.subscriptions USING btree (subscriber_id, delivery_name) WHERE ((delivery_name IS NOT NULL) AND (retired_at IS NULL));
CREATE INDEX subscriptions_charged ON public.subscriptions USING btree (subscriber_id, name, charged_characters, charged_unindexed, charged_evaluated, charged_memory, retired_at) WHERE ((retired_at IS NULL) AND (charged_characters IS NOT NULL));
CREATE UNIQUE INDEX subscriptions_in_force ON public.subscriptions USING btree (subscriber_id, name) WHERE (retired_at IS NULL);
CREATE INDEX subscriptions_left_out ON public.subscriptions USING btree (subscriber_id, number) WHERE ((suspension IS NOT NULL) AND (retired_at IS NULL));
CREATE INDEX subscriptions_retired ON public.subscriptions USING btree (retired_at) WHERE (retired_at IS NOT NULL);
