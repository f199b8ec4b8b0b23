package dev.tamis.connectors.webhook;

import dev.tamis.broker.Notification;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.cloudevents.CloudEvent;
import dev.tamis.broker.cloudevents.HttpBinding;
import dev.tamis.broker.cloudevents.LargeEvent;
import dev.tamis.broker.delivery.Post;
import dev.tamis.broker.delivery.WebhookCarrier.Call;
import dev.tamis.broker.delivery.WebhookFormat;
import dev.tamis.broker.json.MessageJson;
import dev.tamis.broker.json.Rendering;
import dev.tamis.engine.read.Format;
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

    private Forms() {}

    static Post of(Call call) {
        Notification notification = call.notification();
        if (call.format() != WebhookFormat.NOTIFICATION
                && notification.message().size() + notification.resultBytes() > LARGE_BYTES) {
            return Optional.of(notification)
                    .filter(Forms::mayBeEvent)
                    .flatMap(published ->
                            LargeEvent.parse(published.message().payload().bytes()))
                    .orElseGet(() -> new LargeEvent(wrapping(call, "{}"), json(call)))
                    .structured(PREFIX, extensions(call));
        }
        return switch (call.format()) {
            case NOTIFICATION -> new Post(Map.of("content-type", "application/json"), json(call));
            case CLOUDEVENTS -> HttpBinding.structured(event(call));
            case CLOUDEVENTS_BINARY -> binaryIfPossible(event(call));
        };
    }

    private static byte[] json(Call call) {
        return Rendering.of(json -> {
                    json.writeStartObject();
                    MessageJson.writeMembers(json, call.notification());
                    if (call.gap()) {
                        json.writeBooleanField("gap", true);
                    }
                    json.writeEndObject();
                })
                .whole();
    }

    private static CloudEvent event(Call call) {
        return published(call.notification())
                .orElseGet(() -> wrapping(call, new String(json(call), StandardCharsets.UTF_8)))
                .withExtensions(PREFIX, extensions(call));
    }

    private static CloudEvent wrapping(Call call, String data) {
        return CloudEvent.of(
                call.id(),
                "urn:tamis",
                "dev.tamis.notification",
                call.notification().message().publishedAt(),
                data);
    }

    private static Map<String, String> extensions(Call call) {
        Notification notification = call.notification();
        Map<String, String> extensions = new LinkedHashMap<>();
        extensions.put("cursor", Long.toString(notification.cursor()));
        extensions.put("subscriptions", String.join(",", notification.subscriptions()));
        if (notification.replayed()) {
            extensions.put("replayed", "true");
        }
        if (call.gap()) {
            extensions.put("gap", "true");
        }
        return extensions;
    }

    /** An event that has results to be delivered with it is wrapped as any message is. */
    private static boolean mayBeEvent(Notification notification) {
        return notification.message().format() == Format.JSON
                && notification.results().isEmpty();
    }

    /** Returns the message, if it is an event itself. */
    private static Optional<CloudEvent> published(Notification notification) {
        if (!mayBeEvent(notification)) {
            return Optional.empty();
        }
        try {
            return Optional.of(CloudEvent.parse(notification.message().text()));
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
