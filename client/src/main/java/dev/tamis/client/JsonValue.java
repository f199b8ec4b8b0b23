package dev.tamis.client;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A piece of an answer. It is taken apart one level at a time, so a message's body stays as it was spelled. */
final class JsonValue {
    /** Has no limits of its own: the broker's may be set higher than Jackson's. */
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(unlimited())
            .build();

    private final String source;
    private final @Nullable String string;
    private @Nullable Map<String, JsonValue> members;

    private JsonValue(String source, @Nullable String string) {
        this.source = source;
        this.string = string;
    }

    static JsonValue of(String answer) {
        return new JsonValue(answer, null);
    }

    /** Takes a caller's object, which is to be embedded in a request as it is spelled. */
    static JsonValue checked(String object) {
        try (JsonParser json = FACTORY.createParser(object)) {
            if (json.nextToken() != JsonToken.START_OBJECT
                    || json.skipChildren().nextToken() != null) {
                throw new IllegalArgumentException("expected one JSON object");
            }
            return of(object);
        } catch (JsonProcessingException e) {
            JsonLocation place = e.getLocation();
            throw new IllegalArgumentException(
                    "line " + place.getLineNr() + ", column " + place.getColumnNr() + ": " + e.getOriginalMessage(), e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return source;
    }

    String source() {
        return source;
    }

    /** Returns what a string holds, and any other value as it was written. */
    String text() {
        return string == null ? source : string;
    }

    long number() {
        return Long.parseLong(source);
    }

    boolean isTrue(String name) {
        return find(name).filter(value -> value.source.equals("true")).isPresent();
    }

    JsonValue get(String name) {
        return find(name).orElseThrow(() -> foreign("it has no '" + name + "'", null));
    }

    Optional<JsonValue> find(String name) {
        if (members == null) {
            members = members(Function.identity());
        }
        return Optional.ofNullable(members.get(name));
    }

    <T> Map<String, T> members(Function<JsonValue, T> reading) {
        Map<String, T> all = new LinkedHashMap<>();
        children(JsonToken.START_OBJECT, (name, value) -> all.put(name, reading.apply(value)));
        return Collections.unmodifiableMap(all);
    }

    <T> List<T> items(Function<JsonValue, T> reading) {
        List<T> all = new ArrayList<>();
        children(JsonToken.START_ARRAY, (name, value) -> all.add(reading.apply(value)));
        return Collections.unmodifiableList(all);
    }

    private void children(JsonToken opening, BiConsumer<String, JsonValue> child) {
        try (JsonParser json = FACTORY.createParser(source.toCharArray())) {
            if (json.nextToken() != opening) {
                throw foreign("expected " + opening.asString(), null);
            }
            for (JsonToken token = json.nextValue(); !token.isStructEnd(); token = json.nextValue()) {
                String name = String.valueOf(json.currentName());
                int start = (int) json.currentTokenLocation().getCharOffset();
                String text = token == JsonToken.VALUE_STRING ? json.getText() : null;
                int end = (int) json.skipChildren().currentLocation().getCharOffset();
                child.accept(name, new JsonValue(source.substring(start, end), text));
            }
        } catch (IOException e) {
            throw foreign("it is not JSON", e);
        }
    }

    private static ClientException foreign(String reason, @Nullable Throwable cause) {
        return ClientException.hopeless("the answer is not a Tamis broker's: " + reason, cause);
    }

    private static StreamReadConstraints unlimited() {
        StreamReadConstraints.Builder limits = StreamReadConstraints.builder()
                .maxNestingDepth(Integer.MAX_VALUE)
                .maxNumberLength(Integer.MAX_VALUE)
                .maxStringLength(Integer.MAX_VALUE);
        try {
            return limits.maxNameLength(Integer.MAX_VALUE).build();
        } catch (NoSuchMethodError e) {
            // The application has Jackson 2.15, which has no limit on names.
            return limits.build();
        }
    }
}
