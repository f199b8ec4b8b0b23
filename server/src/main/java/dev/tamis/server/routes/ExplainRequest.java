package dev.tamis.server.routes;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.explain.Explanations.Against;
import dev.tamis.broker.explain.Explanations.Asked;
import dev.tamis.broker.json.Json;
import dev.tamis.engine.read.JsonSyntax;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.Payload;
import dev.tamis.toolkit.subscription.InvalidSubscription;
import dev.tamis.toolkit.subscription.SubscriptionEntry;
import dev.tamis.toolkit.subscription.SubscriptionJson;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The body of a request to explain. Objects within it are taken as written, so numbers keep their spelling. */
final class ExplainRequest {
    private static final List<String> KEYS =
            List.of("subscriber", "subscription", "message", "messageId", "topics", "headers");

    private final String body;
    private final Set<String> keys = new HashSet<>();
    private final Set<String> topics = new HashSet<>();
    private final Map<String, String> headers = new HashMap<>();
    private @Nullable String subscriber;
    private @Nullable Asked subscription;
    private @Nullable String message;
    private @Nullable String messageId;

    private ExplainRequest(String body) {
        this.body = body;
    }

    static ExplainRequest parse(byte[] bytes) {
        try {
            ExplainRequest request = new ExplainRequest(JsonSyntax.decode(bytes));
            request.read();
            return request;
        } catch (MalformedInput fault) {
            throw Refusal.of(fault);
        } catch (JsonProcessingException e) {
            throw malformed(e.getLocation(), JsonSyntax.reason(e));
        } catch (IOException e) {
            throw Kind.MALFORMED.because("the body is not JSON: " + e.getMessage());
        }
    }

    @Nullable
    String subscriber() {
        return subscriber;
    }

    Asked subscription() {
        if (subscription == null) {
            throw Kind.MALFORMED.because(
                    "'subscription' is missing: give an id, or an object such as {\"filter\":\"price < 20\"}");
        }
        return subscription;
    }

    Against message() {
        if (message != null && messageId == null) {
            return new Against.Given(
                    new Payload(message.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8, headers, topics));
        } else if (message != null || messageId == null) {
            throw Kind.MALFORMED.because("give one of 'message' and 'messageId'");
        } else if (!topics.isEmpty() || !headers.isEmpty()) {
            throw Kind.MALFORMED.because("'topics' and 'headers' go with 'message'; a retained message has its own");
        }
        return new Against.Retained(Ids.message(messageId));
    }

    private void read() throws IOException {
        try (JsonParser json = Json.FACTORY.createParser(body.toCharArray())) {
            expect(json, json.nextToken() == JsonToken.START_OBJECT, "expected a JSON object");
            for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                expect(json, KEYS.contains(key), "unknown key '" + key + "'; the keys are " + String.join(", ", KEYS));
                expect(json, keys.add(key), "the key '" + key + "' is there twice");
                if (json.nextToken() != JsonToken.VALUE_NULL) {
                    read(key, json);
                }
            }
            expect(json, json.nextToken() == null, "expected nothing after the object");
        }
    }

    private void read(String key, JsonParser json) throws IOException {
        boolean isObject = json.isExpectedStartObjectToken();
        switch (key) {
            case "subscriber" -> subscriber = text(json, "'subscriber' must be a string");
            case "messageId" -> messageId = text(json, "'messageId' must be a string");
            case "subscription" ->
                subscription = isObject
                        ? given(json)
                        : new Asked.Stored(text(json, "'subscription' must be an id or an object"));
            case "message" ->
                message = isObject
                        ? object(json, new HashSet<>())
                        : text(json, "'message' must be an object, or a string of XML or JSON");
            case "topics" -> {
                expect(json, json.isExpectedStartArrayToken(), "'topics' must be an array of names");
                while (json.nextToken() != JsonToken.END_ARRAY) {
                    topics.add(text(json, "a topic must be a string"));
                }
            }
            default -> {
                expect(json, isObject, "'headers' must be an object");
                for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                    json.nextToken();
                    headers.put(name, text(json, "a header's value must be a string"));
                }
            }
        }
    }

    /** Takes a subscription as a PUT or an export has it, so that one can be pasted in. */
    private Asked given(JsonParser json) throws IOException {
        JsonLocation start = json.currentTokenLocation();
        Set<String> own = new HashSet<>();
        byte[] object = object(json, own).getBytes(StandardCharsets.UTF_8);
        try {
            SubscriptionEntry entry = SubscriptionJson.read(object, null, own.contains("id") ? null : "given");
            subscriber = subscriber == null && own.contains("subscriber") ? entry.subscriber() : subscriber;
            return new Asked.Given(entry.definition());
        } catch (InvalidSubscription e) {
            throw malformed(start, "in the subscription, " + e.reason());
        }
    }

    /** Returns the text of the object that starts here, and collects its keys. */
    private String object(JsonParser json, Set<String> own) throws IOException {
        int start = (int) json.currentTokenLocation().getCharOffset();
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            own.add(key);
            json.nextToken();
            json.skipChildren();
        }
        return body.substring(start, (int) json.currentTokenLocation().getCharOffset() + 1);
    }

    private static String text(JsonParser json, String otherwise) throws IOException {
        expect(json, json.currentToken() == JsonToken.VALUE_STRING, otherwise);
        return json.getText();
    }

    private static void expect(JsonParser json, boolean right, String otherwise) {
        if (!right) {
            throw malformed(json.currentTokenLocation(), otherwise);
        }
    }

    private static Refusal malformed(JsonLocation place, String reason) {
        return Refusal.of(new MalformedInput(place.getLineNr(), Math.max(1, place.getColumnNr()), reason, false));
    }
}
