package dev.tamis.server.routes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonToken;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.explain.Explanations.Against;
import dev.tamis.broker.explain.Explanations.Asked;
import dev.tamis.broker.json.Requests;
import dev.tamis.broker.json.Verbatim;
import dev.tamis.engine.read.Payload;
import dev.tamis.toolkit.subscription.InvalidSubscription;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A request to explain. Objects within it are taken as written, so numbers keep their spelling. */
record ExplainRequest(@Nullable String subscriber, Asked subscription, Against message) {
    private record Body(
            @Nullable String subscriber,
            @Nullable Verbatim subscription,
            @Nullable Verbatim message,
            @Nullable Verbatim previous,
            @Nullable String messageId,
            @Nullable Set<String> topics,
            @Nullable Map<String, String> headers) {
        Against against() {
            Set<String> itsTopics = Objects.requireNonNullElse(topics, Set.of());
            Map<String, String> itsHeaders = Objects.requireNonNullElse(headers, Map.of());
            if (message != null && messageId == null) {
                Payload earlier = previous == null
                        ? null
                        : new Payload(bytes(previous, "previous"), UTF_8, itsHeaders, itsTopics);
                return new Against.Given(new Payload(bytes(message, "message"), UTF_8, itsHeaders, itsTopics, earlier));
            } else if (message != null || messageId == null) {
                throw Kind.MALFORMED.because("give one of 'message' and 'messageId'");
            } else if (!itsTopics.isEmpty() || !itsHeaders.isEmpty() || previous != null) {
                throw Kind.MALFORMED.because(
                        "'topics', 'headers' and 'previous' go with 'message'; a retained message has its own");
            }
            return new Against.Retained(Ids.message(messageId));
        }
    }

    private static byte[] bytes(Verbatim message, String key) {
        String text = message.isObject()
                ? message.text()
                : message.as(JsonToken.VALUE_STRING, "'" + key + "' must be an object, or a string of XML or JSON");
        return text.getBytes(UTF_8);
    }

    static ExplainRequest parse(byte[] bytes) {
        if (bytes.length == 0) {
            throw Kind.MALFORMED.because("expected a JSON object");
        }
        Body body = Requests.read(bytes, Body.class);
        Verbatim asked = body.subscription();
        if (asked == null) {
            throw Kind.MALFORMED.because(
                    "'subscription' is missing: give an id, or an object such as {\"filter\":\"price < 20\"}");
        } else if (!asked.isObject()) {
            String id = asked.as(JsonToken.VALUE_STRING, "'subscription' must be an id or an object");
            return new ExplainRequest(body.subscriber(), new Asked.Stored(id), body.against());
        }
        try {
            PastedSubscription pasted = PastedSubscription.read(asked.text().getBytes(UTF_8), "given");
            return new ExplainRequest(
                    body.subscriber() == null ? pasted.subscriber() : body.subscriber(),
                    new Asked.Given(pasted.definition()),
                    body.against());
        } catch (InvalidSubscription e) {
            throw asked.refusal("in the subscription, " + e.reason());
        }
    }
}
