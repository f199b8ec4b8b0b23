package dev.tamis.broker.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A member of a JSON object, or an item of an array, with its value as it was written. It is for taking apart JSON of
 * no fixed shape, such as a message.
 *
 * @param text a string's content, or the JSON of any other value
 * @param start where the value starts in the JSON around it
 */
public record Member(String key, JsonToken type, String text, int start) {
    /** Takes an object or array that is known to be valid. */
    public static List<Member> of(String valid) {
        return of(valid, Integer.MAX_VALUE);
    }

    /** Returns only the first so many. */
    public static List<Member> of(String valid, int most) {
        List<Member> members = new ArrayList<>();
        try (JsonParser json = Json.FACTORY.createParser(valid.toCharArray())) {
            json.nextToken();
            for (JsonToken type = json.nextValue();
                    !type.isStructEnd() && members.size() < most;
                    type = json.nextValue()) {
                String key = Objects.requireNonNullElse(json.currentName(), "");
                int start = offset(json);
                members.add(new Member(key, type, textAt(json, valid), start));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return members;
    }

    /** Returns the text of the value that starts here, and moves to its end. */
    static String textAt(JsonParser json, String source) throws IOException {
        return json.currentToken().isStructStart()
                ? source.substring(offset(json), offset(json.skipChildren()) + 1)
                : json.getText();
    }

    public boolean isNull() {
        return type == JsonToken.VALUE_NULL;
    }

    public boolean isObject() {
        return type == JsonToken.START_OBJECT;
    }

    /** Returns the member as it stands in an object. */
    public String json() {
        return quoted(key) + ":" + (type == JsonToken.VALUE_STRING ? quoted(text) : text);
    }

    private static String quoted(String string) {
        return Json.text(json -> json.writeString(string));
    }

    private static int offset(JsonParser json) {
        return (int) json.currentTokenLocation().getCharOffset();
    }
}
