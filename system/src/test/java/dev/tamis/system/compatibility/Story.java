package dev.tamis.system.compatibility;

import static dev.tamis.system.compatibility.Stage.ADMIN;
import static dev.tamis.system.compatibility.Stage.NOW;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tamis.broker.Origin;
import dev.tamis.broker.inlet.Inlets.Incoming;
import dev.tamis.broker.inlet.Inlets.Inlet;
import dev.tamis.broker.inlet.Inlets.Position;
import dev.tamis.broker.link.LinkEnd;
import dev.tamis.broker.store.Dialect;
import dev.tamis.engine.read.Payload;
import dev.tamis.system.compatibility.Stage.Request;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jdbi.v3.core.Jdbi;

/** What is done to a new database to make a fixture of it. It must leave a row in every table. */
final class Story {
    static final List<String> FEED_ITEMS = List.of("ebb", "flood");

    static final Inlet INLET = new Inlet("orders-0", "orders", 0);

    private static final String NOWHERE = "http://127.0.0.1:1";
    private static final String SCHEMA = """
            <schema><domain name='shelves' type='hierarchical'><node name='Tools'><node name='Saws'/></node></domain>
            <attribute name='shelf' domain='shelves'/><attribute name='price' domain='numeric'/>
            <attribute name='title' domain='string'/><topic name='News'/>
            <topic name='Sale'><mandatory attribute='shelf'/><optional attribute='price'/><optional attribute='title'/></topic>
            </schema>""";
    private static final String SUBSCRIPTIONS = """
            {`subscriber`:`ann`,`id`:`bon marché`,`filter`:`price < 20`}
            {`subscriber`:`ann`,`id`:`tools`,`filter`:`shelf IS KIND OF 'Tools'`,`topics`:[`Sale`]}
            {`subscriber`:`ann`,`id`:`limit`,`filter`:`price < $limit`,`expires`:`2026-04-01T00:00:00Z`}
            {`subscriber`:`ann`,`id`:`xpath`,`xpath`:`/lot[price < 20]`}
            {`subscriber`:`ann`,`id`:`xquery`,`xquery`:`/lot/title ! <found>{string()}</found>`}
            {`subscriber`:`ann`,`id`:`pattern`,`pattern`:{`title`:[{`prefix`:`Th`}]}}
            {`subscriber`:`ann`,`id`:`select`,`filter`:`shelf = 'Saws'`,`select`:[`title`]}
            {`subscriber`:`bob`,`id`:`all`,`filter`:`TRUE`}
            {`subscriber`:`hook`,`id`:`hooked`,`xpath`:`/lot`,`delivery`:`webhook`}
            {`subscriber`:`hook`,`id`:`mailed`,`xpath`:`/lot`,`delivery`:`email`}""";
    private static final String SOAP = """
            <s:Envelope xmlns:s='http://www.w3.org/2003/05/soap-envelope' xmlns:e='http://www.w3.org/2011/03/ws-evt'
            xmlns:a='http://www.w3.org/2005/08/addressing'><s:Body><e:Subscribe><e:Delivery><e:NotifyTo>
            <a:Address>%s/soap</a:Address></e:NotifyTo></e:Delivery><e:Expires>PT12H</e:Expires><e:Filter>/lot</e:Filter>
            </e:Subscribe></s:Body></s:Envelope>""".formatted(NOWHERE);

    private String ann;
    private String shop;
    private String key;
    private String crew;

    private Story() {}

    /** Returns the requests whose answers show what was stored. */
    static List<Request> tell(Dialect database, Path scratch) throws IOException {
        Story story = new Story();
        try (Stage longAgo = new Stage(database, scratch, NOW.minus(Duration.ofDays(8)))) {
            story.ann = longAgo.call("PUT /v1/subscribers/ann", "{`quotas`:{`streams`:3}}")
                    .get("token")
                    .asText();
            longAgo.call("PUT /v1/subscribers/ann/subscriptions/gone", "{`filter`:`TRUE`}");
            longAgo.call("POST /v1/messages", "{`title`:`lost to retention`}");
        }
        try (Stage sending = new Stage(database, scratch, NOW)) {
            sending.await("/v1/subscribers/ann/notifications", page -> page.has("gap"));
            Outbox outbox = new Outbox(sending.broker);
            link(sending, outbox);
            story.register(sending);
            refuseRecord(sending);
            sending.poll("127.0.0.1", FEED_ITEMS);
            keepBusy(sending);
            story.leaveJobs(sending);
            sending.call("POST /v1/messages", lot("delivered"));
            outbox.firsts();
            for (String mode : List.of("webhook", "email")) {
                sending.await("/v1/subscribers/hook/deliveries/" + mode, state -> !state.hasNonNull("pending"));
            }
        }
        try (Stage silent = new Stage(database, scratch, NOW)) {
            followDeadLink(silent);
            String cursor = silent.call(story.sale()).get("id").asText();
            silent.call("POST /v1/subscribers/ann/ack", "{`cursor`:`" + cursor + "`}");
            silent.call("POST /v1/messages", lot("waiting at the café"));
            silent.call("POST /v1/messages", "{`title`:`Théière 🫖`,`price`:12.50} {`price`:99}");
            silent.call("DELETE /v1/subscribers/ann/subscriptions/gone", "");
            silent.call(
                    "PUT /v1/subscribers/late/subscriptions/replayed?since=2026-01-01T00:00:00Z", "{`xpath`:`/lot`}");
            silent.await(
                    "/v1/subscribers/late/notifications",
                    page -> page.get("notifications").size() == 2);
        }
        // A broker that stops in order empties this log, so here is what a crash would leave.
        Jdbi.create(database.source()).useHandle(sql -> sql.execute("""
                INSERT INTO context_log (number, contexts)
                SELECT 1, id || ? FROM subscribers WHERE name = 'bob'""", " {\"logged\":true}\n"));
        return story.questions();
    }

    /** Brings one message and one gap over the link. Any later time they are duplicates. */
    static void ship(LinkEnd end) {
        LinkEnd.Message message = new LinkEnd.Message(
                new Origin("hq", "7", NOW, "hq"), Payload.of("{\"price\":7}".getBytes(UTF_8)), null, List.of());
        List<Origin> gaps = List.of(new Origin("hq", "gap-6", NOW, "hq"));
        end.accept(
                end.place(),
                new LinkEnd.Place("hq", "7"),
                new LinkEnd.Shipment(gaps, List.of(message), 0, null, Duration.ZERO, 100));
    }

    private static void link(Stage stage, Outbox outbox) {
        stage.call("PUT /v1/links/hq", "{`url`:`" + NOWHERE + "`,`subscriber`:`branch`,`token`:`upstream-token`}");
        outbox.link().restart("hq");
        ship(outbox.link());
    }

    private static void refuseRecord(Stage stage) {
        stage.broker.inlets().open(Map.of(INLET, 40L)).join();
        Incoming unreadable = new Incoming(40, Payload.of(new byte[] {0, -1}), null);
        stage.broker
                .inlets()
                .publish(INLET, 40, new Position(41, null), List.of(unreadable))
                .join();
    }

    private static void followDeadLink(Stage stage) throws IOException {
        String item = "<item><guid>urn:gale</guid><link>" + NOWHERE + "/gale.xml</link></item>";
        stage.read("warnings", "127.0.0.1", "`follow`:true", item, "failing");
    }

    /** Has one subscription pass its budget, and another fill a page of attempts. */
    private static void keepBusy(Stage stage) {
        String busy = "/v1/subscribers/busy";
        stage.call("PUT " + busy, "");
        stage.call(
                "PUT " + busy + "/subscriptions/endless",
                "{`xquery`:`/slow[count(for $i in 1 to 100000, $j in 1 to 100000 return $i * $j) = 7]`}");
        stage.call("POST /v1/messages", "<slow/>");
        stage.call("PUT " + busy + "/deliveries/ticks", "{`url`:`" + NOWHERE + "/ticks`}");
        stage.call("PUT " + busy + "/subscriptions/ticks", "{`filter`:`tick = 1`,`delivery`:`ticks`}");
        stage.call("POST /v1/messages", "{`tick`:1}".repeat(24));
        stage.await(
                busy + "/deliveries/ticks/attempts",
                page -> page.get("attempts").size() == 24);
    }

    /** Of three jobs with keys, one fails, one is claimed and one waits. */
    private void leaveJobs(Stage stage) {
        stage.call("PUT /v1/subscribers/rooms", "");
        stage.call("PUT /v1/subscribers/rooms/subscriptions/hot", "{`filter`:`temp > 55`,`on`:`enter`}");
        crew = stage.call("PUT /v1/groups/crew", "{`subscribers`:`rooms`,`maxAttempts`:1}")
                .get("token")
                .asText();
        stage.call(
                "POST /v1/messages?keyBy=room",
                "{`room`:`attic`,`temp`:56} {`room`:`hall`,`temp`:60} {`room`:`den`,`temp`:70}");
        String receipt = stage.call(Request.of(crew, "POST /v1/groups/crew/claim?limit=2&wait=60", ""))
                .at("/claims/0/receipt")
                .asText();
        stage.call(Request.of(crew, "POST /v1/groups/crew/nack", "{`receipts`:[`" + receipt + "`]}"));
        stage.await("/v1/groups/crew", group -> group.get("failed").asInt() == 1);
    }

    private void register(Stage stage) {
        stage.call("POST /v1/schema", SCHEMA);
        shop = stage.call("PUT /v1/publishers/shop", "{`headers`:{`tenant`:`7`},`bytesPerSecond`:100000}")
                .get("token")
                .asText();
        stage.call(
                "PUT /v1/publishers/shop/patterns/saws",
                "{`topics`:[`Sale`],`defaults`:{`shelf`:`Saws`},`require`:`price < 50`}");
        stage.call("PUT /v1/subscribers/bob", "{`scope`:`header('tenant') = '7'`,`managed`:true}");
        stage.call(
                "PUT /v1/subscribers/hook",
                "{`webhook`:`" + NOWHERE + "/hook`,`webhookFormat`:`cloudevents`,`email`:`hook@example.org`}");
        stage.call(
                "PUT /v1/subscribers/daily",
                "{`email`:`daily@example.org`,`digest`:{`at`:`08:00`,`zone`:`Europe/Paris`,`maxItems`:5}}");
        stage.call(Request.of("", "PUT /v1/subscribers/stranger", ""));
        stage.call("POST /v1/subscriptions", SUBSCRIPTIONS);
        stage.call(Request.of(ann, "PUT /v1/subscribers/ann/subscriptions/own", "{`filter`:`price = 99`}"));
        stage.call("PATCH /v1/subscribers/ann/context?sync=true", "{`limit`:10.5,`home`:{`city`:`Zürich`}}");
        key = stage.call("POST /v1/subscribers/ann/keys", "{`expires`:`2027-01-01`}")
                .get("key")
                .asText();
        stage.call(Request.of(ADMIN, "POST /soap/eventing-2011?subscriber=soap", SOAP)
                .with("Content-Type", "application/soap+xml"));
    }

    private List<Request> questions() {
        List<Request> questions = new ArrayList<>();
        Stream.of(
                        "schema",
                        "messages",
                        "publishers/shop",
                        "publishers/shop/patterns",
                        "feeds",
                        "links",
                        "subscribers/ann",
                        "subscribers/bob",
                        "subscribers/hook",
                        "subscribers/daily",
                        "subscribers/ann/subscriptions",
                        "subscribers/soap/subscriptions",
                        "subscribers/ann/context",
                        "subscribers/ann/keys",
                        "subscribers/ann/notifications?after=0",
                        "subscribers/late/notifications",
                        "subscribers/hook/deliveries/webhook",
                        "subscribers/hook/deliveries/email",
                        "subscribers/bob/context",
                        "subscribers/busy/notifications",
                        "subscribers/busy/deliveries/ticks/attempts",
                        "groups/crew",
                        "groups/crew/failed",
                        "consumed/refused")
                .forEach(path -> questions.add(Request.of(ADMIN, "GET /v1/" + path, "")));
        questions.addAll(List.of(
                Request.of("", "GET /v1/subscribers/ann/notifications?limit=1&key=" + key, ""),
                Request.of("", "PUT /v1/subscribers/one-too-many", ""),
                sale(),
                Request.of(shop, "POST /v1/messages?pattern=saws", "{`price`:50}"),
                Request.of(shop, "POST /v1/messages?topic=Sale", "{`shelf`:`Hats`}"),
                Request.of(shop, "POST /v1/messages?pattern=saws", "{`title`:`Thin saw`,`price`:10}"),
                Request.of(ADMIN, "POST /v1/messages", lot("new")),
                Request.of(ADMIN, "POST /v1/messages?keyBy=room", "{`room`:`attic`,`temp`:57}"),
                Request.of(crew, "POST /v1/groups/crew/claim?limit=1&wait=60", ""),
                Request.of(ann, "GET /v1/subscribers/ann/notifications", ""),
                Request.of(ADMIN, "GET /v1/subscribers/bob/notifications", "")));
        return questions;
    }

    private Request sale() {
        return Request.of(shop, "POST /v1/messages?pattern=saws", "{`title`:`Bow saw`,`price`:8}")
                .with("Idempotency-Key", "sale-1");
    }

    private static String lot(String title) {
        return "<lot><title>" + title + "</title><price>15</price></lot>";
    }
}
