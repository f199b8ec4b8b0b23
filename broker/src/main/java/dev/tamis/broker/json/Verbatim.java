package dev.tamis.broker.json;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.tamis.broker.Refusal;
import java.io.IOException;

/**
 * A value of any type as it was written, so that its numbers keep their spelling.
 *
 * @param text a string's content, or the JSON of any other value
 */
@JsonDeserialize(using = Verbatim.Reader.class)
public record Verbatim(JsonToken type, String text, JsonLocation place) {
    /** The attribute that gives the reader the whole JSON. */
    static final String SOURCE = "source";

    public boolean isObject() {
        return type == JsonToken.START_OBJECT;
    }

    /** Returns the text, or refuses a value of another type with that complaint. */
    public String as(JsonToken wanted, String complaint) {
        if (type != wanted) {
            throw refusal(complaint);
        }
        return text;
    }

    public Refusal refusal(String reason) {
        return Requests.malformed(place, reason);
    }

    static final class Reader extends JsonDeserializer<Verbatim> {
        @Override
        public Verbatim deserialize(JsonParser json, DeserializationContext context) throws IOException {
            JsonLocation place = json.currentTokenLocation();
            return new Verbatim(json.currentToken(), Member.textAt(json, (String) context.getAttribute(SOURCE)), place);
        }
    }
}
