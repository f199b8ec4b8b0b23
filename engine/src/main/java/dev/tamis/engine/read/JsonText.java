package dev.tamis.engine.read;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes an object, such as a pattern, as one line of JSON, with its numbers as they were spelled and its keys as they repeat. */
public final class JsonText implements JsonEvents {
    private final StringBuilder text = new StringBuilder();
    private int depth;

    /** Returns the JSON object on one line, or null if the text is none. */
    public static @Nullable String compact(String json) {
        JsonText compact = new JsonText();
        try {
            byte[] bytes = json.getBytes(StandardCharsets.UTF_8);
            new MessageReader(ReadLimits.DEFAULT)
                    .read(new Payload(bytes, StandardCharsets.UTF_8, Map.of(), Set.of()), compact);
        } catch (MalformedInput noJson) {
            return null;
        }
        return compact.text.isEmpty() ? null : compact.text();
    }

    public boolean isOpen() {
        return depth > 0;
    }

    public int length() {
        return text.length();
    }

    public String between(int start, int end) {
        return text.substring(start, end);
    }

    public String text() {
        return text.toString();
    }

    @Override
    public void begin(Format format) {}

    @Override
    public boolean key(String key) {
        separate();
        quote(key);
        text.append(':');
        return true;
    }

    @Override
    public void startObject() {
        separate();
        text.append('{');
        depth++;
    }

    @Override
    public void endObject() {
        text.append('}');
        depth--;
    }

    @Override
    public void startArray() {
        separate();
        text.append('[');
    }

    @Override
    public void endArray() {
        text.append(']');
    }

    @Override
    public void scalar(Scalar type, char[] characters, int start, int length) {
        separate();
        if (type == Scalar.STRING) {
            quote(CharBuffer.wrap(characters, start, length));
        } else {
            text.append(characters, start, length);
        }
    }

    private void separate() {
        if (!text.isEmpty() && "{[:".indexOf(text.charAt(text.length() - 1)) < 0) {
            text.append(',');
        }
    }

    private void quote(CharSequence string) {
        JsonStringEncoder.getInstance().quoteAsString(string, text.append('"'));
        text.append('"');
    }
}
