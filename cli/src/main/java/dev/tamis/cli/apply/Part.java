package dev.tamis.cli.apply;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.tamis.broker.json.Json;
import dev.tamis.broker.json.Member;
import dev.tamis.engine.read.JsonSyntax;
import dev.tamis.engine.read.MalformedInput;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A value of the file, which knows its place there.
 *
 * @param offset where it starts in the whole text
 */
public record Part(String file, Member member, int offset) {
    /** Returns the file's object, or throws {@link MalformedInput}. */
    public static Part of(byte[] bytes) throws IOException {
        String text = JsonSyntax.decode(bytes);
        try (JsonParser json = Json.FACTORY.createParser(text).enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)) {
            if (json.nextToken() != JsonToken.START_OBJECT
                    || json.skipChildren().nextToken() != null) {
                throw fault(json.currentTokenLocation(), "expected one JSON object, with 'subscribers' or 'groups'");
            }
        } catch (JsonProcessingException e) {
            throw fault(e.getLocation(), JsonSyntax.reason(e));
        }
        return new Part(text, new Member("", JsonToken.START_OBJECT, text, 0), 0);
    }

    /** Returns an object's members by key. One that is null counts as left out. */
    Map<String, Part> members() {
        if (!member.isObject()) {
            throw fault("'" + member.key() + "' must be an object");
        }
        Map<String, Part> members = new LinkedHashMap<>();
        Member.of(member.text()).stream()
                .filter(each -> !each.isNull())
                .forEach(each -> members.put(each.key(), new Part(file, each, offset + each.start())));
        return members;
    }

    /** Does the same, and refuses any other key. */
    Map<String, Part> members(Collection<String> known) {
        Map<String, Part> members = members();
        members.forEach((key, value) -> {
            if (!known.contains(key)) {
                throw value.fault("unknown key '" + key + "'; the keys are " + String.join(", ", known));
            }
        });
        return members;
    }

    public MalformedInput fault(String reason) {
        String before = file.substring(0, offset) + "^";
        int lineStart = Math.max(before.lastIndexOf('\n'), before.lastIndexOf('\r')) + 1;
        return new MalformedInput(
                before.lines().count(), before.codePointCount(lineStart, before.length()), reason, false);
    }

    private static MalformedInput fault(JsonLocation place, String reason) {
        return new MalformedInput(Math.max(1, place.getLineNr()), Math.max(1, place.getColumnNr()), reason, false);
    }
}
