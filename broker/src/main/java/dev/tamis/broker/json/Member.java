package dev.tamis.broker.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.engine.read.Format;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.Piece;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.schema.MessageCheck;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A member of a JSON object, or an item of an array, with its value as it was written.
 *
 * @param text a string's content, or the JSON of any other value
 * @param start where the value starts in the JSON around it
 */
public record Member(String key, JsonToken type, String text, int start) {
    private static final int DEPTH = 16;
    private static final MessageCheck SYNTAX =
            new MessageCheck(new ReadLimits(Integer.MAX_VALUE, DEPTH, 0, ReadLimits.DEFAULT.numberLength()));

    /** Reads a request that is one JSON object, or empty. A key that is unknown or repeated is refused. */
    public static Map<String, Member> ofRequest(byte[] body, String... known) {
        Map<String, Member> members = new HashMap<>();
        if (body.length == 0) {
            return members;
        }
        try {
            if (SYNTAX.formatOf(Payload.of(body)) != Format.JSON) {
                throw Kind.MALFORMED.because("expected a JSON object");
            }
        } catch (MalformedInput fault) {
            throw Refusal.of(fault);
        }
        for (Member member : of(new Piece(body, null, 1, 1).text())) {
            if (!List.of(known).contains(member.key())) {
                throw Kind.MALFORMED.because(
                        "unknown key '" + member.key() + "'; the keys are " + String.join(", ", known));
            } else if (members.put(member.key(), member) != null) {
                throw Kind.MALFORMED.because("the key '" + member.key() + "' is given twice");
            }
        }
        return members;
    }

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
                String text =
                        type.isStructStart() ? valid.substring(start, offset(json.skipChildren()) + 1) : json.getText();
                members.add(new Member(key, type, text, start));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return members;
    }

    /** Takes an object that is known to be valid, and returns the texts of its members by key. */
    public static Map<String, String> textsOf(String valid) {
        Map<String, String> texts = new LinkedHashMap<>();
        of(valid).forEach(member -> texts.put(member.key(), member.text()));
        return texts;
    }

    public boolean isNull() {
        return type == JsonToken.VALUE_NULL;
    }

    public boolean isObject() {
        return type == JsonToken.START_OBJECT;
    }

    /** Returns the text, or refuses a value of another type with that complaint. */
    public String as(JsonToken wanted, String complaint) {
        if (type != wanted) {
            throw Kind.MALFORMED.because(complaint);
        }
        return text;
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
