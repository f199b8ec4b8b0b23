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
CREATE TABLE public.broker_identity (
    one integer NOT NULL,
    id text NOT NULL
);
CREATE TABLE public.counters (
    name text NOT NULL,
    value bigint NOT NULL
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
    primed boolean DEFAULT false NOT NULL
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
    reached bigint NOT NULL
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
    offered_bytes bigint DEFAULT 0 NOT NULL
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
    checksum integer
);
CREATE TABLE public.outlets (
    subscriber_id bigint NOT NULL,
    delivery integer NOT NULL,
    address text NOT NULL,
    secret text NOT NULL,
    state text NOT NULL,
    format text DEFAULT 'NOTIFICATION'::text NOT NULL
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
    expires_at bigint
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
CREATE TABLE public.sinks (
    subscriber_id bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    subscriber text NOT NULL,
    url text NOT NULL,
    end_url text,
    style text NOT NULL,
    expires_at bigint,
    entry bigint NOT NULL,
    gap boolean NOT NULL,
    failing_since bigint,
    ending text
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
    json_checksum integer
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
INSERT INTO public.arrivals VALUES ('hq gap-6 1772357400000', 1772357400000);
INSERT INTO public.arrivals VALUES ('hq 7 1772357400000', 1772357400000);
INSERT INTO public.broker_identity VALUES (1, 'sdr85kqzwm');
INSERT INTO public.counters VALUES ('DROPPED', 1);
INSERT INTO public.counters VALUES ('DROPPED_BYTES', 163);
INSERT INTO public.counters VALUES ('GAP', 2);
INSERT INTO public.counters VALUES ('PUBLISHER', 1);
INSERT INTO public.counters VALUES ('MESSAGES', 9);
INSERT INTO public.counters VALUES ('MESSAGE_BYTES', 432);
INSERT INTO public.counters VALUES ('INDEXED', 8);
INSERT INTO public.counters VALUES ('SUBSCRIBER', 7);
INSERT INTO public.counters VALUES ('ADDED', 15);
INSERT INTO public.counters VALUES ('COMMIT', 51);
INSERT INTO public.counters VALUES ('ENTRY', 12);
INSERT INTO public.counters VALUES ('APPENDED_BYTES', 2236);
INSERT INTO public.digests VALUES (4, 5, NULL, '08:00', 'Europe/Paris');
INSERT INTO public.entries VALUES (2, 0, '\x', NULL, 1772357400000, 132, 1664961803, -1344192373);
INSERT INTO public.entries VALUES (3, 3, '\x0101', NULL, 1772357400000, 145, -1390091657, -1425506676);
INSERT INTO public.entries VALUES (4, 4, '\x0101', NULL, 1772357400000, 223, -34016312, 1097409240);
INSERT INTO public.entries VALUES (5, 5, '\x0101', NULL, 1772357400000, 215, -1943477238, -703015655);
INSERT INTO public.entries VALUES (6, 6, '\x0101000100030001828080800201808080800202838080800201', '\x000000010000000100000006000000000000001c5b223c666f756e643e64656c6976657265643c2f666f756e643e225d', 1772357400000, 254, -709853860, 1756984740);
INSERT INTO public.entries VALUES (7, 7, '\x010100010001000100040101', '\x00000001000000010000000800000000000000137b227469746c65223a22426f7720736177227d', 1772357400000, 234, -1296445803, 1980384336);
INSERT INTO public.entries VALUES (8, 8, '\x0101000100030001828080800201808080800202838080800201', '\x00000001000000010000000600000000000000275b223c666f756e643e77616974696e672061742074686520636166c3a93c2f666f756e643e225d', 1772357400000, 276, -1472995280, -1476999545);
INSERT INTO public.entries VALUES (9, 9, '\x010100010005', NULL, 1772357400000, 178, -835655440, -1740009138);
INSERT INTO public.entries VALUES (10, 10, '\x01010008', NULL, 1772357400000, 148, 1547751606, -2013932204);
INSERT INTO public.entries VALUES (11, 6, '\x0701', NULL, 1772357400000, 134, -51047492, -1222905988);
INSERT INTO public.entries VALUES (12, 8, '\x0701', NULL, 1772357400000, 134, 120836422, 1568322344);
INSERT INTO public.feed_marks VALUES ('harbour', '\x667fdc0eedaaf38c08541264981129a141398b1ea1a9c90e654550d6d0c85bd0108fbb07a6d80b2b920edf7f385782a2ecb4b88912ff8a5546c647aedf41693f855444a8b59d7e527f0ed0732ddfb3c8');
INSERT INTO public.feeds VALUES ('harbour', -2325253346655982892, 'http://127.0.0.1:45411/news.xml', 900, '["News"]', true, 'GUID', false, 'OK', 1772358300000, 1772357400000, 1772357400000, 0, NULL, 'Harbour', 2, '[]', 2, 0, NULL, '"1"', NULL, true);
INSERT INTO public.flyway_schema_history VALUES (1, '1', 'subscribers and log', 'SQL', 'V1__subscribers_and_log.sql', -1655523750, 'tamis', '2026-12-25 12:09:15.514776', 102, true);
INSERT INTO public.flyway_schema_history VALUES (2, '2', 'schema and publishers', 'SQL', 'V2__schema_and_publishers.sql', -483983946, 'tamis', '2026-12-25 12:09:15.687827', 36, true);
INSERT INTO public.flyway_schema_history VALUES (3, '3', 'outlets', 'SQL', 'V3__outlets.sql', 575296364, 'tamis', '2026-12-25 12:09:15.772581', 25, true);
INSERT INTO public.flyway_schema_history VALUES (4, '4', 'history', 'SQL', 'V4__history.sql', -988384182, 'tamis', '2026-12-25 12:09:15.818837', 35, true);
INSERT INTO public.flyway_schema_history VALUES (5, '5', 'quotas', 'SQL', 'V5__quotas.sql', -1490318029, 'tamis', '2026-12-25 12:09:15.874555', 24, true);
INSERT INTO public.flyway_schema_history VALUES (6, '6', 'webhook formats', 'SQL', 'V6__webhook_formats.sql', -1195563216, 'tamis', '2026-12-25 12:09:15.921595', 16, true);
INSERT INTO public.flyway_schema_history VALUES (7, '7', 'contexts', 'SQL', 'V7__contexts.sql', 1547358865, 'tamis', '2026-12-25 12:09:15.948', 10, true);
INSERT INTO public.flyway_schema_history VALUES (8, '8', 'sinks', 'SQL', 'V8__sinks.sql', -1257158184, 'tamis', '2026-12-25 12:09:15.986444', 30, true);
INSERT INTO public.flyway_schema_history VALUES (9, '9', 'links', 'SQL', 'V9__links.sql', -87647927, 'tamis', '2026-12-25 12:09:16.053226', 56, true);
INSERT INTO public.flyway_schema_history VALUES (10, '10', 'feeds', 'SQL', 'V10__feeds.sql', -378421508, 'tamis', '2026-12-25 12:09:16.124538', 25, true);
INSERT INTO public.flyway_schema_history VALUES (11, '11', 'inlets', 'SQL', 'V11__inlets.sql', 604956247, 'tamis', '2026-12-25 12:09:16.176414', 11, true);
INSERT INTO public.flyway_schema_history VALUES (12, '12', 'checksums', 'SQL', 'V12__checksums.sql', -97501081, 'tamis', '2026-12-25 12:09:16.213186', 25, true);
INSERT INTO public.gaps VALUES (2, 'hq gap-6 1772357400000 hq');
INSERT INTO public.inlets VALUES ('orders-0', 41);
INSERT INTO public.links VALUES ('hq', -692432059559416169, 'http://127.0.0.1:1', 'branch', 'upstream-token', 'hq', '7', 1772357400000, 0, NULL, NULL, NULL, NULL, 0, 0, 1, 0, 0, 1, 100, 0, NULL, NULL, 0, 0);
INSERT INTO public.losses VALUES (1, 0, 1);
INSERT INTO public.messages VALUES (3, 1772357400000, 1, 'JSON', NULL, NULL, NULL, '\x7b227072696365223a377d', 'hq 7 1772357400000 hq', -328861087);
INSERT INTO public.messages VALUES (4, 1772357400000, 1, 'XML', NULL, '["News"]', '{"feed":"harbour","title":"flood","text":"flood"}', '\x3c6974656d3e3c677569643e75726e3a666c6f6f643c2f677569643e3c7469746c653e666c6f6f643c2f7469746c653e3c2f6974656d3e', NULL, -1487419774);
INSERT INTO public.messages VALUES (5, 1772357400000, 1, 'XML', NULL, '["News"]', '{"feed":"harbour","title":"ebb","text":"ebb"}', '\x3c6974656d3e3c677569643e75726e3a6562623c2f677569643e3c7469746c653e6562623c2f7469746c653e3c2f6974656d3e', NULL, -155133693);
INSERT INTO public.messages VALUES (6, 1772357400000, 7, 'XML', NULL, NULL, NULL, '\x3c6c6f743e3c7469746c653e64656c6976657265643c2f7469746c653e3c70726963653e31353c2f70726963653e3c2f6c6f743e', NULL, 2053276620);
INSERT INTO public.messages VALUES (7, 1772357400000, 6, 'JSON', NULL, '["Sale"]', '{"tenant":"7"}', '\x7b227469746c65223a22426f7720736177222c227072696365223a382c227368656c66223a2253617773227d', NULL, 267053917);
INSERT INTO public.messages VALUES (8, 1772357400000, 7, 'XML', NULL, NULL, NULL, '\x3c6c6f743e3c7469746c653e77616974696e672061742074686520636166c3a93c2f7469746c653e3c70726963653e31353c2f70726963653e3c2f6c6f743e', NULL, 1044449265);
INSERT INTO public.messages VALUES (9, 1772357400000, 3, 'JSON', NULL, NULL, NULL, '\x7b227469746c65223a225468c3a969c3a8726520f09fab96222c227072696365223a31322e35307d', NULL, 391792460);
INSERT INTO public.messages VALUES (10, 1772357400000, 2, 'JSON', NULL, NULL, NULL, '\x7b227072696365223a39397d', NULL, 207635316);
INSERT INTO public.outlets VALUES (3, 1, 'http://127.0.0.1:1/hook', 'whsec_jKuFj/5Mf1tjjtns5dALqbQP7gwH9O9b8oegguyFTLg=', 'ACTIVE', 'CLOUDEVENTS');
INSERT INTO public.outlets VALUES (3, 2, 'hook@example.org', 'whsec_1u62rUmIl9r7vEKp2EwS52Iq18I3alg3UUpW1whJVx8=', 'ACTIVE', 'NOTIFICATION');
INSERT INTO public.outlets VALUES (4, 2, 'daily@example.org', 'whsec_8rVpwgFf+r4KbLvTcgu0P5KUZy5TNfYNwh3pqMP4pc4=', 'ACTIVE', 'NOTIFICATION');
INSERT INTO public.patterns VALUES (1, 'saws', '{"id":"saws","topics":["Sale"],"defaults":{"shelf":"Saws"},"require":"price < 50"}');
INSERT INTO public.positions VALUES (4, 2, 3);
INSERT INTO public.positions VALUES (3, 1, 6);
INSERT INTO public.positions VALUES (3, 2, 6);
INSERT INTO public.positions VALUES (1, 0, 7);
INSERT INTO public.postings VALUES (4, 0, 2, 1, '\x03000201', -1085997790);
INSERT INTO public.postings VALUES (8, 0, 6, 5, '\x04000101010102', -335970964);
INSERT INTO public.postings VALUES (8, 8388608, 8, 5, '\x020102', -1771462811);
INSERT INTO public.postings VALUES (8, 16777216, 8, 5, '\x020102', -920312118);
INSERT INTO public.postings VALUES (8, 25165824, 64, 5, '\x020102', -1544958426);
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
INSERT INTO public.publishers VALUES (1, 'shop', '3d5af7d4a1d55487a7a96e485d662e0ae2001b8a35e39b127eba355daf231de3', '{"tenant":"7"}', false, false, 100000);
INSERT INTO public.read_keys VALUES ('f0bd54ed7d81b4eaf3f4bf89d77d6154485d30f152448caade6d6cfdba1d62dd', 'f0bd54ed7d81b4ea', 1, 1772357400000, 1798761600000);
INSERT INTO public.receipts VALUES (1, 'sale-1', '6b06a346cb1f57f3851e8326616b494ab130e6ea9ae2014d0d9936b8a7b73fa7', 7, 1, 6, 1772357400000);
INSERT INTO public.sinks VALUES (6, 'soap-8f80c77e-0f97-471e-b36a-79b98d19cc93', 'soap', 'http://127.0.0.1:1/soap', NULL, '{"manager":"http://127.0.0.1:43919/soap/eventing-2011/soap/soap-8f80c77e-0f97-471e-b36a-79b98d19cc93","addressing":"V2005","topic":"","wrapped":"false","endParameters":"","protocol":"EVENTING_2011","parameters":"","soap":"V1_2"}', 1772400600000, 6, false, NULL, NULL);
INSERT INTO public.subscribers VALUES (4, 'daily', 'bdc23fe0ef15fef034dd45f7b2ea80cdbfcf557ce736dddfe22d13d2b481ad87', NULL, false, 3, 0, false, '', '{}', -729885387);
INSERT INTO public.subscribers VALUES (5, 'stranger', '36ee6215ec53d9fa123e7b6a68a1b81fe53db016b36205b3e90bc96b0f00e0a5', NULL, false, 3, 0, true, '', '{}', -1021930787);
INSERT INTO public.subscribers VALUES (2, 'bob', 'c1b1adb215097bdad749fcc95909fbb9c24c887dddc5fa6a4433932885fe9d2b', 'header(''tenant'') = ''7''', true, 3, 1, false, '', '{}', -2071114415);
INSERT INTO public.subscribers VALUES (3, 'hook', 'c327823f0982199b0ad82dd7fbd470611f2187c6e3defb8b41cd00a14bc7087e', NULL, false, 3, 2, false, '', '{}', 1231539072);
INSERT INTO public.subscribers VALUES (1, 'ann', '41cfa39a8c28f9a1ac062e332f26165622f845a82e405697192cc09e1816d2e2', NULL, false, 0, 9, false, 'streams=3', '{"limit":10.5,"home":{"city":"Zürich"}}', 1052281189);
INSERT INTO public.subscribers VALUES (6, 'soap', NULL, NULL, false, 3, 1, false, '', '{}', -938994307);
INSERT INTO public.subscribers VALUES (7, 'late', NULL, NULL, false, 10, 1, false, '', '{}', -457657406);
INSERT INTO public.subscriptions VALUES (1, 2, 'bon marché', 0, '{"id":"bon marché","subscriber":"ann","filter":"price < 20"}', NULL, NULL, NULL, NULL, NULL, 1384778685, -615664769);
INSERT INTO public.subscriptions VALUES (1, 3, 'tools', 0, '{"id":"tools","subscriber":"ann","filter":"shelf IS KIND OF ''Tools''","topics":["Sale"]}', NULL, NULL, NULL, NULL, NULL, 331063730, -502400799);
INSERT INTO public.subscriptions VALUES (1, 4, 'limit', 0, '{"id":"limit","subscriber":"ann","filter":"price < $limit","expires":"2026-04-01T00:00:00Z"}', NULL, NULL, NULL, NULL, NULL, -1722190624, 1478510581);
INSERT INTO public.subscriptions VALUES (1, 5, 'xpath', 0, '{"id":"xpath","subscriber":"ann","xpath":"/lot[price < 20]"}', NULL, NULL, NULL, NULL, NULL, 1643757890, 1734651534);
INSERT INTO public.subscriptions VALUES (1, 6, 'xquery', 0, '{"id":"xquery","subscriber":"ann","xquery":"/lot/title ! <found>{string()}</found>"}', NULL, NULL, NULL, NULL, NULL, 1562849567, -1502003265);
INSERT INTO public.subscriptions VALUES (1, 7, 'pattern', 0, '{"id":"pattern","subscriber":"ann","pattern":{"title":[{"prefix":"Th"}]}}', NULL, NULL, NULL, NULL, NULL, 843058655, -475019544);
INSERT INTO public.subscriptions VALUES (1, 8, 'select', 0, '{"id":"select","subscriber":"ann","filter":"shelf = ''Saws''","select":["title"]}', NULL, NULL, NULL, NULL, NULL, -566104517, -1333973826);
INSERT INTO public.subscriptions VALUES (2, 1, 'all', 0, '{"id":"all","subscriber":"bob","filter":"TRUE"}', NULL, NULL, NULL, NULL, NULL, 854520983, -1139035654);
INSERT INTO public.subscriptions VALUES (3, 1, 'hooked', 1, '{"id":"hooked","subscriber":"hook","xpath":"/lot","delivery":"webhook"}', NULL, NULL, NULL, NULL, NULL, -8641359, -539440912);
INSERT INTO public.subscriptions VALUES (3, 2, 'mailed', 2, '{"id":"mailed","subscriber":"hook","xpath":"/lot","delivery":"email"}', NULL, NULL, NULL, NULL, NULL, -618746446, -1155053427);
INSERT INTO public.subscriptions VALUES (1, 9, 'own', 0, '{"id":"own","subscriber":"ann","filter":"price = 99"}', NULL, NULL, 53, 0, 0, 11702305, -910682144);
INSERT INTO public.subscriptions VALUES (6, 1, 'soap-8f80c77e-0f97-471e-b36a-79b98d19cc93', 3, '{"id":"soap-8f80c77e-0f97-471e-b36a-79b98d19cc93","subscriber":"soap","xpath":"/lot","version":"1.0","delivery":"soap","expires":"2026-03-01T21:30:00Z"}', NULL, NULL, NULL, NULL, NULL, 1696701473, -824539200);
INSERT INTO public.subscriptions VALUES (1, 1, 'gone', 0, '', 1772357400000, NULL, NULL, NULL, NULL, -1639750689, NULL);
INSERT INTO public.subscriptions VALUES (7, 1, 'replayed', 0, '{"id":"replayed","subscriber":"late","xpath":"/lot"}', NULL, NULL, NULL, NULL, NULL, 1163468321, 971352918);
ALTER TABLE ONLY public.additions
    ADD CONSTRAINT additions_pkey PRIMARY KEY (serial);
ALTER TABLE ONLY public.arrivals
    ADD CONSTRAINT arrivals_pkey PRIMARY KEY (origin);
ALTER TABLE ONLY public.broker_identity
    ADD CONSTRAINT broker_identity_pkey PRIMARY KEY (one);
ALTER TABLE ONLY public.counters
    ADD CONSTRAINT counters_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.digests
    ADD CONSTRAINT digests_pkey PRIMARY KEY (subscriber_id);
ALTER TABLE ONLY public.entries
    ADD CONSTRAINT entries_pkey PRIMARY KEY (id);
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
ALTER TABLE ONLY public.links
    ADD CONSTRAINT links_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.losses
    ADD CONSTRAINT losses_pkey PRIMARY KEY (subscriber_id, delivery);
ALTER TABLE ONLY public.messages
    ADD CONSTRAINT messages_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.outlets
    ADD CONSTRAINT outlets_pkey PRIMARY KEY (subscriber_id, delivery);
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
ALTER TABLE ONLY public.sinks
    ADD CONSTRAINT sinks_pkey PRIMARY KEY (subscriber_id, name);
ALTER TABLE ONLY public.subscribers
    ADD CONSTRAINT subscribers_name_key UNIQUE (name);
ALTER TABLE ONLY public.subscribers
    ADD CONSTRAINT subscribers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.subscriptions
    ADD CONSTRAINT subscriptions_pkey PRIMARY KEY (subscriber_id, number);
CREATE INDEX arrivals_by_age ON public.arrivals USING btree (arrived_at);
CREATE INDEX entries_replayed ON public.entries USING btree (message_id) WHERE (id <> message_id);
CREATE INDEX feeds_by_due_at ON public.feeds USING btree (due_at);
CREATE INDEX flyway_schema_history_s_idx ON public.flyway_schema_history USING btree (success);
CREATE INDEX messages_unmatched ON public.messages USING btree (id) WHERE (matches = 0);
CREATE INDEX postings_by_group ON public.postings USING btree (inbox_group, last_entry, present);
CREATE INDEX receipts_by_age ON public.receipts USING btree (made_at);
CREATE INDEX subscribers_self_registered ON public.subscribers USING btree (id) WHERE self_registered;
CREATE INDEX subscriptions_charged ON public.subscriptions USING btree (subscriber_id, name, charged_characters, charged_unindexed, charged_evaluated, retired_at) WHERE ((retired_at IS NULL) AND (charged_characters IS NOT NULL));
CREATE UNIQUE INDEX subscriptions_in_force ON public.subscriptions USING btree (subscriber_id, name) WHERE (retired_at IS NULL);
CREATE INDEX subscriptions_retired ON public.subscriptions USING btree (retired_at) WHERE (retired_at IS NOT NULL);
