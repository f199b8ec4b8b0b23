package dev.tamis.engine.language.pattern;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.JsonSyntax;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * One JSON value of a pattern, with its place in the text.
 *
 * @param key its key, if it is a member of an object
 * @param value a scalar as it was written, a string with its escapes resolved
 * @param parts the members or items, in order; a key may repeat
 * @param start the offset of the key, or of the value if it has none
 */
record PatternSyntax(
        String source, String key, JsonToken type, String value, List<PatternSyntax> parts, int start, int end) {
    /** Remembers no keys, so that it can be shared for good. */
    private static final JsonFactory JSON = JsonSyntax.newFactory()
            .rebuild()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    /** Returns the pattern's object, or throws {@link InvalidCondition}. */
    static PatternSyntax of(String source, ConditionLimits limits) {
        if (source.length() > limits.length()) {
            throw error(
                    source,
                    limits.length(),
                    "the condition is longer than the limit of %,d characters".formatted(limits.length()));
        }
        try (JsonParser json = JSON.createParser(source.toCharArray())) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw error(source, 0, "a pattern is a JSON object, such as {\"source\":[\"shop\"]}");
            }
            PatternSyntax pattern = read(source, json, limits.nesting());
            if (json.nextToken() != null) {
                throw error(source, offset(json.currentTokenLocation()), "more follows the object");
            }
            return pattern;
        } catch (JsonProcessingException e) {
            throw error(
                    source, offset(Objects.requireNonNullElse(e.getLocation(), JsonLocation.NA)), JsonSyntax.reason(e));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean isObject() {
        return type == JsonToken.START_OBJECT;
    }

    boolean isArray() {
        return type == JsonToken.START_ARRAY;
    }

    boolean isString() {
        return type == JsonToken.VALUE_STRING;
    }

    /** Returns the items of an array, or any other value alone. */
    List<PatternSyntax> oneOrMany() {
        return isArray() ? parts : List.of(this);
    }

    String written() {
        return source.substring(start, end);
    }

    InvalidCondition error(String reason) {
        return error(source, start, reason);
    }

    /** Reads the value or member that starts at the current token. */
    private static PatternSyntax read(String source, JsonParser json, int depthLeft) throws IOException {
        int start = offset(json.currentTokenLocation());
        String key = "";
        if (json.hasToken(JsonToken.FIELD_NAME)) {
            key = json.currentName();
            json.nextToken();
        }
        JsonToken type = json.currentToken();
        String value = json.getText();
        List<PatternSyntax> parts = new ArrayList<>(0);
        if (type.isStructStart() && depthLeft == 0) {
            throw error(source, start, "the pattern nests deeper than the limit");
        }
        while (type.isStructStart() && !json.nextToken().isStructEnd()) {
            parts.add(read(source, json, depthLeft - 1));
        }
        return new PatternSyntax(source, key, type, value, parts, start, offset(json.currentLocation()));
    }

    private static int offset(JsonLocation location) {
        return (int) location.getCharOffset();
    }

    private static InvalidCondition error(String source, int offset, String reason) {
        return new InvalidCondition(Language.PATTERN, source, offset, reason);
    }
}
