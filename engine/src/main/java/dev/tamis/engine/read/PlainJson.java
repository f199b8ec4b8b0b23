package dev.tamis.engine.read;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes plain Java values as JSON: maps, collections, strings, numbers, booleans and null. */
public final class PlainJson {
    private static final JsonFactory FACTORY = new JsonFactory();

    private PlainJson() {}

    public interface Members {
        void writeTo(JsonGenerator json) throws IOException;
    }

    /** Returns the object of these members, on one line. */
    public static String object(Members members) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = FACTORY.createGenerator(text)) {
            json.writeStartObject();
            members.writeTo(json);
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    /** Throws {@link IllegalArgumentException}, which names the place, if some value has no form in JSON. */
    public static String write(Object value) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(text)) {
            write(value, out);
        } catch (StreamConstraintsException e) {
            throw new IllegalArgumentException("a value holds itself, or nests deeper than the limit of "
                    + FACTORY.streamWriteConstraints().getMaxNestingDepth() + " levels");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static void write(@Nullable Object value, JsonGenerator out) throws IOException {
        if (value instanceof Map<?, ?> object) {
            out.writeStartObject();
            for (Map.Entry<?, ?> member : object.entrySet()) {
                if (!(member.getKey() instanceof String name)) {
                    out.writeEndObject();
                    throw refusal(out, "the key " + member.getKey() + " is no string");
                }
                out.writeFieldName(name);
                write(member.getValue(), out);
            }
            out.writeEndObject();
        } else if (value instanceof Collection<?> array) {
            out.writeStartArray();
            for (Object item : array) {
                write(item, out);
            }
            out.writeEndArray();
        } else if (value instanceof CharSequence) {
            out.writeString(value.toString());
        } else if (value instanceof Number number) {
            out.writeNumber(number.toString());
            if ((number instanceof Double || number instanceof Float) && !Double.isFinite(number.doubleValue())) {
                throw refusal(out, number + " is no JSON number");
            }
        } else if (value == null || value instanceof Boolean) {
            out.writeObject(value);
        } else {
            out.writeNull();
            throw refusal(out, "JSON has no form for " + value.getClass().getTypeName());
        }
    }

    /** Names the value that was written last. */
    private static IllegalArgumentException refusal(JsonGenerator out, String reason) {
        return new IllegalArgumentException("at '" + out.getOutputContext().pathAsPointer() + "': " + reason);
    }
}
