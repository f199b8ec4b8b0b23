package dev.tamis.broker.publisher;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.core.JsonToken;
import dev.tamis.broker.KeyBy;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.json.Binding;
import dev.tamis.broker.json.Json;
import dev.tamis.broker.json.Member;
import dev.tamis.broker.json.Requests;
import dev.tamis.broker.json.Verbatim;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.schema.MessageCheck;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a publisher's messages of one sort share.
 *
 * @param defaults a JSON object, as it was written
 * @param require a filter that each message must pass
 */
public record PublicationPattern(
        String id,
        Set<String> topics,
        @JsonRawValue String defaults,
        @Nullable String require,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable KeyBy keyBy) {
    /** Filling in defaults recurses as deep as they go. */
    private static final int DEPTH = 16;

    private static final MessageCheck SYNTAX =
            new MessageCheck(new ReadLimits(Integer.MAX_VALUE, DEPTH, 0, ReadLimits.DEFAULT.numberLength()));

    private record Request(
            @Nullable Verbatim id,
            @Nullable List<String> topics,
            @Nullable Verbatim defaults,
            @Nullable String require,
            @Nullable String keyBy) {}

    /** Reads a pattern as it is sent or stored. */
    static PublicationPattern read(String id, byte[] json) {
        Request request = Requests.read(json, Request.class);
        Set<String> topics = new LinkedHashSet<>(Objects.requireNonNullElse(request.topics(), List.of()));
        if (request.id() != null && !request.id().text().equals(id)) {
            throw Kind.MALFORMED.because("the body's 'id' differs from the URL's, '" + id + "'");
        } else if (topics.contains("")) {
            throw Kind.MALFORMED.because("a topic cannot be empty");
        } else if (request.defaults() == null) {
            return new PublicationPattern(id, topics, "{}", request.require(), KeyBy.parse(request.keyBy()));
        }
        try {
            SYNTAX.formatOf(Payload.of(json));
        } catch (MalformedInput tooDeep) {
            throw Refusal.of(tooDeep);
        }
        String defaults = request.defaults().as(JsonToken.START_OBJECT, "'defaults' must be an object");
        return new PublicationPattern(id, topics, defaults, request.require(), KeyBy.parse(request.keyBy()));
    }

    String json() {
        return Json.text(Binding.of(this));
    }

    /** Returns a valid JSON object with the defaults for its missing keys. All that it had stays as it was written. */
    String fill(String object) {
        return fill(object, defaults);
    }

    private static String fill(String object, String defaults) {
        Map<String, Member> missing = new LinkedHashMap<>();
        Member.of(defaults).forEach(member -> missing.put(member.key(), member));
        List<Member> given = Member.of(object);
        StringBuilder filled = new StringBuilder(object.length() + defaults.length());
        int copied = 0;
        for (Member member : given) {
            Member fallback = missing.remove(member.key());
            if (fallback != null && fallback.isObject() && member.isObject()) {
                filled.append(object, copied, member.start()).append(fill(member.text(), fallback.text()));
                copied = member.start() + member.text().length();
            }
        }
        filled.append(object, copied, object.lastIndexOf('}'));
        String separator = given.isEmpty() ? "" : ",";
        for (Member member : missing.values()) {
            filled.append(separator).append(member.json());
            separator = ",";
        }
        return filled.append('}').toString();
    }
}
