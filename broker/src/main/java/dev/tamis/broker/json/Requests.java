package dev.tamis.broker.json;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JavaType;
import dev.tamis.broker.Refusal;
import dev.tamis.engine.read.JsonSyntax;
import dev.tamis.engine.read.MalformedInput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.RecordComponent;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Binds a request's body to a record, and refuses a key that is unknown, repeated or of the wrong type. */
public final class Requests {
    /*
     * The JSON is held to the record's shape before it is bound. Databind itself would convert between types, notice
     * an unknown key only at the end of its object, and complain in the words of Java.
     */

    /** The keys of each record, with their types. */
    private static final ClassValue<Map<String, JavaType>> KEYS = new ClassValue<>() {
        @Override
        protected Map<String, JavaType> computeValue(Class<?> type) {
            Map<String, JavaType> keys = new LinkedHashMap<>();
            for (RecordComponent component : type.getRecordComponents()) {
                keys.put(component.getName(), Binding.MAPPER.constructType(component.getGenericType()));
            }
            return keys;
        }
    };

    private Requests() {}

    /** Takes an empty body for an empty object. But in a {@link Patch}, a key that is null counts as left out. */
    public static <T extends Record> T read(byte[] body, Class<T> type) {
        try {
            String text = JsonSyntax.decode(body);
            return Objects.requireNonNull(Binding.read(check(text, type) ? text : "{}", type));
        } catch (MalformedInput fault) {
            throw Refusal.of(fault);
        } catch (JsonProcessingException e) {
            throw malformed(e.getLocation(), JsonSyntax.reason(e));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Refusal malformed(JsonLocation place, String reason) {
        return Refusal.of(new MalformedInput(place.getLineNr(), Math.max(1, place.getColumnNr()), reason, false));
    }

    /** Returns whether there is any JSON. */
    private static boolean check(String text, Class<?> type) throws IOException {
        try (JsonParser json = Json.FACTORY.createParser(text)) {
            if (json.nextToken() == null) {
                return false;
            }
            expect(json, json.isExpectedStartObjectToken(), "expected a JSON object");
            checkMembers(json, KEYS.get(type), "");
            expect(json, json.nextToken() == null, "expected nothing after the object");
            return true;
        }
    }

    /** The keys of a nested object are named by their path, as in {@code digest.at}. */
    private static void checkMembers(JsonParser json, Map<String, JavaType> known, String prefix) throws IOException {
        Set<String> seen = new HashSet<>();
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            JavaType type = known.get(key);
            if (type == null) {
                String keys = known.keySet().stream().map(prefix::concat).collect(Collectors.joining(", "));
                throw malformed(
                        json.currentTokenLocation(), "unknown key '" + prefix + key + "'; the keys are " + keys);
            }
            expect(json, seen.add(key), "the key '" + prefix + key + "' is given twice");
            if (json.nextToken() != JsonToken.VALUE_NULL) {
                checkValue(json, type.hasRawClass(Patch.class) ? type.containedType(0) : type, prefix + key);
            }
        }
    }

    private static void checkValue(JsonParser json, JavaType type, String path) throws IOException {
        String must = "'" + path + "' must be ";
        JsonToken token = json.currentToken();
        if (type.hasRawClass(Verbatim.class)) {
            json.skipChildren();
        } else if (type.hasRawClass(String.class)) {
            expect(json, token == JsonToken.VALUE_STRING, must + "a string");
        } else if (type.hasRawClass(Boolean.class) || type.hasRawClass(boolean.class)) {
            expect(json, token.isBoolean(), must + "true or false");
        } else if (type.hasRawClass(Integer.class)) {
            boolean fits = token == JsonToken.VALUE_NUMBER_INT && json.getText().matches("-?[0-9]{1,9}");
            expect(json, fits, must + "a whole number of at most 9 digits");
        } else if (type.isCollectionLikeType()) {
            expect(json, token == JsonToken.START_ARRAY && skipStrings(json), must + "an array of names");
        } else if (type.isMapLikeType() && !type.getKeyType().isEnumType()) {
            boolean fits = token == JsonToken.START_OBJECT && skipStrings(json);
            expect(json, fits, must + "an object that gives each name one string");
        } else {
            expect(json, token == JsonToken.START_OBJECT, must + "an object");
            checkMembers(json, type.isRecordType() ? KEYS.get(type.getRawClass()) : keysOfMap(type), path + ".");
        }
    }

    private static Map<String, JavaType> keysOfMap(JavaType fromEnum) {
        Map<String, JavaType> keys = new LinkedHashMap<>();
        for (Object constant : fromEnum.getKeyType().getRawClass().getEnumConstants()) {
            keys.put(constant.toString().toLowerCase(Locale.ROOT), fromEnum.getContentType());
        }
        return keys;
    }

    /** Returns whether an array or object holds only strings, and no key twice. If not, it stops at the fault. */
    private static boolean skipStrings(JsonParser json) throws IOException {
        Set<String> seen = new HashSet<>();
        while (!json.nextValue().isStructEnd()) {
            String key = json.currentName();
            if (!json.hasToken(JsonToken.VALUE_STRING) || (key != null && !seen.add(key))) {
                return false;
            }
        }
        return true;
    }

    private static void expect(JsonParser json, boolean right, String otherwise) {
        if (!right) {
            throw malformed(json.currentTokenLocation(), otherwise);
        }
    }
}
