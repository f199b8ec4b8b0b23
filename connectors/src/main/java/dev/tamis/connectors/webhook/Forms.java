package dev.tamis.connectors.webhook;

import dev.tamis.broker.Notification;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.cloudevents.CloudEvent;
import dev.tamis.broker.cloudevents.HttpBinding;
import dev.tamis.broker.cloudevents.LargeEvent;
import dev.tamis.broker.delivery.Call;
import dev.tamis.broker.delivery.Post;
import dev.tamis.broker.delivery.WebhookFormat;
import dev.tamis.broker.json.Rendering;
import dev.tamis.broker.window.Item;
import dev.tamis.engine.read.Format;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Writes a notification in the format that its webhook asks for. */
final class Forms {
    /** Servers commonly take 8 KiB of headers. A request over that would be refused at every attempt. */
    private static final int ATTRIBUTE_CHARACTERS = 6 << 10;

    private static final long LARGE_BYTES = Runtime.getRuntime().maxMemory() / 32;
    private static final String PREFIX = "tamis";

    private static final Map<String, String> JSON = Map.of("content-type", "application/json");
    private static final Map<String, String> EVENTS =
            Map.of("content-type", HttpBinding.BATCH_MEDIA_TYPE + "; charset=utf-8");

    private Forms() {}

    static Post of(Call call) {
        if (!call.batched()) {
            return of(call, call.items().get(0));
        }
        if (call.format() == WebhookFormat.NOTIFICATION && call.template() == null) {
            return new Post(
                    JSON,
                    Rendering.of(json -> {
                                json.writeStartArray();
                                for (Item item : call.items()) {
                                    item.write(json);
                                }
                                json.writeEndArray();
                            })
                            .whole());
        }
        ByteArrayOutputStream array = new ByteArrayOutputStream();
        for (Item item : call.items()) {
            array.write(array.size() == 0 ? '[' : ',');
            array.writeBytes(of(call, item).body());
        }
        array.write(']');
        return new Post(call.template() == null ? EVENTS : JSON, array.toByteArray());
    }

    private static Post of(Call call, Item item) {
        if (call.format() != WebhookFormat.NOTIFICATION && item.size() > LARGE_BYTES) {
            return Optional.of(item)
                    .filter(Forms::mayBeEvent)
                    .flatMap(published -> LargeEvent.parse(
                            published.notification().message().payload().bytes()))
                    .orElseGet(() -> new LargeEvent(wrapping(item, "{}"), item.json()))
                    .structured(PREFIX, extensions(item));
        }
        return switch (call.format()) {
            case NOTIFICATION -> new Post(JSON, call.body(item));
            case CLOUDEVENTS -> HttpBinding.structured(event(item));
            case CLOUDEVENTS_BINARY -> binaryIfPossible(event(item));
        };
    }

    private static CloudEvent event(Item item) {
        return published(item)
                .orElseGet(() -> wrapping(item, new String(item.json(), StandardCharsets.UTF_8)))
                .withExtensions(PREFIX, extensions(item));
    }

    private static CloudEvent wrapping(Item item, String data) {
        return CloudEvent.of(
                item.id(),
                "urn:tamis",
                "dev.tamis.notification",
                item.notification().message().publishedAt(),
                data);
    }

    private static Map<String, String> extensions(Item item) {
        Notification notification = item.notification();
        Map<String, String> extensions = new LinkedHashMap<>();
        extensions.put("cursor", Long.toString(notification.cursor()));
        if (item.matches() == null) {
            extensions.put("subscriber", notification.subscriber());
            extensions.put("subscriptions", String.join(",", notification.subscriptions()));
        }
        if (notification.message().key() != null) {
            extensions.put("key", notification.message().key().text());
        }
        if (notification.replayed()) {
            extensions.put("replayed", "true");
        }
        if (item.gap()) {
            extensions.put("gap", "true");
        }
        return extensions;
    }

    /** An event that has results or matches to be delivered with it is wrapped as any message is. */
    private static boolean mayBeEvent(Item item) {
        Notification notification = item.notification();
        return notification.message().format() == Format.JSON
                && notification.results().isEmpty()
                && item.matches() == null;
    }

    /** Returns the message, if it is an event itself. */
    private static Optional<CloudEvent> published(Item item) {
        if (!mayBeEvent(item)) {
            return Optional.empty();
        }
        try {
            return Optional.of(CloudEvent.parse(item.notification().message().text()));
        } catch (Refusal noEvent) {
            return Optional.empty();
        }
    }

    /** The binding advises every receiver to take both modes. */
    private static Post binaryIfPossible(CloudEvent event) {
        try {
            Post binary = HttpBinding.binary(event);
            long characters = binary.headers().entrySet().stream()
                    .mapToLong(header ->
                            header.getKey().length() + header.getValue().length())
                    .sum();
            return characters <= ATTRIBUTE_CHARACTERS ? binary : HttpBinding.structured(event);
        } catch (Refusal unknownCharset) {
            return HttpBinding.structured(event);
        }
    }
}
