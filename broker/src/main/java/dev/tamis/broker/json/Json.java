package dev.tamis.broker.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes JSON into memory, on one line, and reads the lists and maps of strings that are stored so. */
public final class Json {
    /** Has no limits of its own: what it reads or copies has passed ours, which may be set higher than Jackson's. */
    public static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build();

    /** Something that can write itself. */
    public interface Content {
        void write(JsonGenerator json) throws IOException;
    }

    private Json() {}

    /** Returns the content in UTF-8. */
    public static byte[] bytes(Content content) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
        try (JsonGenerator json = FACTORY.createGenerator(bytes)) {
            content.write(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static String text(Content content) {
        return new String(bytes(content), StandardCharsets.UTF_8);
    }

    public static void writeStrings(JsonGenerator json, Collection<String> strings) throws IOException {
        json.writeStartArray();
        for (String string : strings) {
            json.writeString(string);
        }
        json.writeEndArray();
    }

    public static void writeStrings(JsonGenerator json, Map<String, String> strings) throws IOException {
        json.writeStartObject();
        for (Map.Entry<String, String> member : strings.entrySet()) {
            json.writeStringField(member.getKey(), member.getValue());
        }
        json.writeEndObject();
    }

    public static String text(Collection<String> strings) {
        return text(json -> writeStrings(json, strings));
    }

    public static String text(Map<String, String> strings) {
        return text(json -> writeStrings(json, strings));
    }

    /** Returns the strings of a valid array, or the keys and strings of a valid object, in order. */
    public static List<String> readStrings(String valid) {
        List<String> strings = new ArrayList<>();
        try (JsonParser json = FACTORY.createParser(valid)) {
            json.nextToken();
            while (!json.nextToken().isStructEnd()) {
                strings.add(json.getText());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return strings;
    }

    public static Map<String, String> readStringsByKey(String valid) {
        Map<String, String> byKey = new LinkedHashMap<>();
        for (Iterator<String> strings = readStrings(valid).iterator(); strings.hasNext(); ) {
            byKey.put(strings.next(), strings.next());
        }
        return byKey;
    }
}
