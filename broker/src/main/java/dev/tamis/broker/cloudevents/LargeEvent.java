package dev.tamis.broker.cloudevents;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.delivery.Post;
import dev.tamis.broker.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;

/**
 * An event whose data stays in the bytes that it came in. As strings it would take several times its size.
 *
 * @param attributes the event, with anything at all in place of its data
 * @param key the member that has the data
 * @param data that member's value, as JSON in UTF-8
 */
public record LargeEvent(CloudEvent attributes, String key, ByteBuffer data) {
    private static final int ATTRIBUTE_BYTES = 1 << 20;

    /** Jackson tells offsets in bytes only while it keeps a table of names. */
    private static final JsonFactory BYTES = Json.FACTORY
            .rebuild()
            .enable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .build();

    public LargeEvent(CloudEvent attributes, byte[] data) {
        this(attributes, CloudEvent.DATA, ByteBuffer.wrap(data));
    }

    /** Takes a valid JSON object in UTF-8, and returns nothing unless it is an event that is mostly data. */
    public static Optional<LargeEvent> parse(byte[] object) {
        try (JsonParser json = BYTES.createParser(object)) {
            json.nextToken();
            for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                json.nextToken();
                int start = (int) json.currentTokenLocation().getByteOffset();
                json.skipChildren();
                if (key.equals(CloudEvent.DATA) || key.equals(CloudEvent.BASE64)) {
                    json.nextToken();
                    return split(object, key, start, (int)
                            json.currentTokenLocation().getByteOffset());
                }
            }
            return Optional.empty();
        } catch (Refusal noEvent) {
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns it in structured mode, with these extensions as {@link CloudEvent#withExtensions} takes them. */
    public Post structured(String prefix, Map<String, String> extensions) {
        StringBuilder head = new StringBuilder("{");
        attributes.withExtensions(prefix, extensions).members().values().stream()
                .filter(member -> !member.key().equals(key))
                .forEach(member -> head.append(member.json()).append(','));
        byte[] opening = (head + "\"" + key + "\":").getBytes(StandardCharsets.UTF_8);
        ByteBuffer body = ByteBuffer.allocate(opening.length + data.remaining() + 1);
        return HttpBinding.structured(
                body.put(opening).put(data.duplicate()).put((byte) '}').array());
    }

    private static Optional<LargeEvent> split(byte[] object, String key, int start, int nextToken) {
        int end = nextToken;
        while (object[end - 1] == ',' || Character.isWhitespace(object[end - 1])) {
            end--;
        }
        if (object.length - (end - start) > ATTRIBUTE_BYTES) {
            return Optional.empty();
        }
        String rest = new String(object, 0, start, StandardCharsets.UTF_8) + "\"\""
                + new String(object, end, object.length - end, StandardCharsets.UTF_8);
        CloudEvent attributes = CloudEvent.parse(rest.substring(rest.indexOf('{')));
        return Optional.of(new LargeEvent(attributes, key, ByteBuffer.wrap(object, start, end - start)));
    }
}
