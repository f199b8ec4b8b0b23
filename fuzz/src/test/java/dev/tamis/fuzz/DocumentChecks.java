package dev.tamis.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.tamis.broker.cloudevents.CloudEvent;
import dev.tamis.broker.cloudevents.HttpBinding;
import dev.tamis.broker.delivery.Post;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Settings;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.ItemPath;
import dev.tamis.engine.read.MessageSplitter;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.Piece;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.schema.Schema;
import dev.tamis.engine.variables.ContextJson;
import dev.tamis.toolkit.subscription.InvalidSubscription;
import dev.tamis.toolkit.subscription.SubscriptionEntry;
import dev.tamis.toolkit.subscription.SubscriptionJson;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Checks on the documents that users bring. What is stored must read back as it was written. */
final class DocumentChecks {
    private static final Engine<Definition> ENGINE = engineWith(List.of(
            Definition.of(Language.FILTER, "price < 20 OR title CONTAINS 'tide' OR at > now()")
                    .withSelect(List.of("title")),
            Definition.of(Language.FILTER, "ANY lines (qty * 2 > 5) OR book.title LIKE '%a_e'"),
            Definition.of(Language.PATTERN, "{\"lines\": {\"ip\": [{\"cidr\": \"10.0.0.0/8\"}]}}"),
            Definition.of(Language.XPATH, "//book[sum(price) > 1]"),
            Definition.of(Language.XQUERY, "for $b in //book where $b/@id return $b")));

    private static final Engine<Integer> WITH_CONTEXT = new Engine<>(Settings.DEFAULT);
    private static final Payload PLACE = Payload.of(
            "{\"price\": 3, \"tag\": \"a\", \"lat\": 48.5, \"lon\": 2.2, \"area\": \"48.8,2.3 5\"}".getBytes(UTF_8));

    static {
        List<String> filters = List.of(
                "price > $least AND price < $least + 9",
                "tag IN ($tags)",
                "distance(lat, lon, $lat, $lon) < $least * 1000",
                "inside(lat, lon, $area) OR inside($lat, $lon, area)");
        WITH_CONTEXT.change(changes -> filters.forEach(filter -> changes.put(
                filters.indexOf(filter),
                WITH_CONTEXT.compile(Definition.of(Language.FILTER, filter)).forSubscriber("ann"))));
    }

    private DocumentChecks() {}

    static void messages(byte[] input) {
        matchAll(MessageSplitter.of(new ByteArrayInputStream(input), ReadLimits.DEFAULT));
        ItemPath items = new ItemPath(input.length > 0 && input[0] == '<' ? "//book" : "lines");
        matchAll(MessageSplitter.each(items, new ByteArrayInputStream(input), ReadLimits.DEFAULT));
    }

    static void subscriptions(byte[] input) {
        SubscriptionJson.readAll(new ByteArrayInputStream(input), new SubscriptionJson.Receiver() {
            @Override
            public void accept(SubscriptionEntry entry, long line, long column) {
                readsBack(
                        SubscriptionJson.write(entry),
                        json -> SubscriptionJson.write(SubscriptionJson.read(json.getBytes(UTF_8), null, null)));
            }

            @Override
            public void refuse(InvalidSubscription fault) {
                throw fault;
            }
        });
    }

    static void schema(byte[] input) {
        readsBack(
                Schema.EMPTY.merge(Payload.of(input)).document(),
                xml -> Schema.EMPTY.merge(Payload.of(xml.getBytes(UTF_8))).document());
    }

    static void context(byte[] input) {
        WITH_CONTEXT.setContexts(
                Map.of("ann", ENGINE.context("nobody").patched(ContextJson.parse(new String(input, UTF_8)))));
        assertThat(WITH_CONTEXT.match(PLACE).errors()).isEmpty();
        readsBack(
                WITH_CONTEXT.context("ann").json(),
                json -> ENGINE.context("nobody")
                        .patched(ContextJson.parse(json))
                        .json());
    }

    static void cloudEvent(byte[] input) {
        byte[] message = HttpBinding.read(new Post(Map.of("content-type", CloudEvent.MEDIA_TYPE), input));
        CloudEvent event = CloudEvent.parse(new String(message, UTF_8).strip());
        HttpBinding.binary(event);
        readsBack(event.json(), json -> CloudEvent.parse(json).json());
    }

    private static void readsBack(String written, UnaryOperator<String> readAndWrite) {
        assertThatCode(() -> assertThat(readAndWrite.apply(new String(written.getBytes(UTF_8), UTF_8)))
                        .isEqualTo(written))
                .as(written)
                .doesNotThrowAnyException();
    }

    private static void matchAll(MessageSplitter splitter) {
        for (Piece piece = splitter.next(); piece != null; piece = splitter.next()) {
            ENGINE.match(piece.payload(Map.of(), Set.of()));
        }
    }

    private static Engine<Definition> engineWith(List<Definition> subscriptions) {
        Engine<Definition> engine = new Engine<>(Settings.DEFAULT);
        engine.change(changes -> subscriptions.forEach(each -> changes.put(each, engine.compile(each))));
        return engine;
    }
}
