package dev.tamis.engine.variables;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.tamis.engine.read.JsonSyntax;
import dev.tamis.engine.read.MalformedInput;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads merge patches for {@link Context#patched}, with their numbers exact. Of a repeated key the last counts. */
public final class ContextJson {
    /** A number may be written longer than it was given, and what is written must be read back. */
    private static final int LONGEST_SPELLING = 2 * JsonValues.MAX_DIGITS;

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(LONGEST_SPELLING)
                    .build())
            .build();

    private ContextJson() {}

    /**
     * Reads a text that is one JSON object.
     *
     * @throws MalformedInput if it is anything else, or over a limit
     */
    public static Map<String, @Nullable Object> parse(String json) {
        try (JsonParser parser = FACTORY.createParser(json.startsWith("\uFEFF") ? json.substring(1) : json)) {
            return whole(parser, ContextJson::read);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Reads the object at whose start the parser stands, and leaves it at the end.
     *
     * @throws MalformedInput if it is no object, or over a limit
     */
    public static Map<String, @Nullable Object> read(JsonParser parser) throws IOException {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            throw refusal(parser.currentTokenLocation(), "a context is a JSON object", false);
        }
        return object(parser, 0);
    }

    /**
     * Reads one JSON object that gives each subscriber's context.
     *
     * @throws MalformedInput if it is anything else, or over a limit
     */
    public static Map<String, Context> readAll(InputStream json) throws IOException {
        try (JsonParser parser = FACTORY.createParser(json)) {
            return whole(parser, ContextJson::bySubscriber);
        }
    }

    /** Reads a text that is one JSON value, or throws {@link MalformedInput}. */
    static @Nullable Object parseValue(String json) {
        try (JsonParser parser = FACTORY.createParser(json)) {
            return whole(parser, start -> Optional.ofNullable(value(start, 0))).orElse(null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static <T> T whole(JsonParser parser, Reader<T> reader) throws IOException {
        try {
            parser.nextToken();
            T object = reader.read(parser);
            if (parser.nextToken() != null) {
                throw refusal(parser.currentTokenLocation(), "more follows the JSON object", false);
            }
            return object;
        } catch (JsonProcessingException e) {
            boolean overLimit = e instanceof StreamConstraintsException;
            throw refusal(
                    Objects.requireNonNullElse(e.getLocation(), parser.currentLocation()),
                    overLimit ? "a name, number or text is too long" : JsonSyntax.reason(e),
                    overLimit);
        }
    }

    private static Map<String, Context> bySubscriber(JsonParser parser) throws IOException {
        Map<String, Context> contexts = new HashMap<>();
        boolean fits = parser.currentToken() == JsonToken.START_OBJECT;
        for (String name; fits && (name = parser.nextFieldName()) != null; ) {
            fits = parser.nextToken() == JsonToken.START_OBJECT;
            contexts.put(name, fits ? Context.EMPTY.patched(read(parser)) : Context.EMPTY);
        }
        if (!fits) {
            String reason =
                    "expected an object of subscribers and their variables, such as {\"default\": {\"limit\": 100}}";
            throw refusal(parser.currentTokenLocation(), reason, false);
        }
        return contexts;
    }

    private static Map<String, @Nullable Object> object(JsonParser parser, int depth) throws IOException {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            object.put(name, value(parser, depth));
        }
        return object;
    }

    private static @Nullable Object value(JsonParser parser, int depth) throws IOException {
        if (depth >= JsonValues.MAX_DEPTH) {
            throw refusal(parser.currentTokenLocation(), JsonValues.TOO_DEEP, true);
        }
        return switch (parser.currentToken()) {
            case START_OBJECT -> object(parser, depth + 1);
            case START_ARRAY -> array(parser, depth + 1);
            case VALUE_STRING -> parser.getText();
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(parser);
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            default -> null;
        };
    }

    private static List<@Nullable Object> array(JsonParser parser, int depth) throws IOException {
        List<@Nullable Object> array = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            array.add(value(parser, depth));
        }
        return array;
    }

    private static BigDecimal number(JsonParser parser) throws IOException {
        BigDecimal number;
        try {
            number = parser.getTextLength() > LONGEST_SPELLING ? null : parser.getDecimalValue();
        } catch (NumberFormatException exponentOverflow) {
            number = null;
        }
        if (number == null || !JsonValues.fits(number)) {
            throw refusal(parser.currentTokenLocation(), JsonValues.TOO_LONG, true);
        }
        return number;
    }

    private static MalformedInput refusal(JsonLocation at, String reason, boolean overLimit) {
        return new MalformedInput(Math.max(1, at.getLineNr()), Math.max(1, at.getColumnNr()), reason, overLimit);
    }

    private interface Reader<T> {
        T read(JsonParser parser) throws IOException;
    }
}
