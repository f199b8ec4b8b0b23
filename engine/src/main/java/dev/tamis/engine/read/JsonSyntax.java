package dev.tamis.engine.read;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonEOFException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How Jackson is set up, and how its complaints are put to users. */
public final class JsonSyntax {
    /** Advice on Jackson's own switches, and its second position, which users can do nothing with. */
    private static final Pattern ASIDES = Pattern.compile(
            ": enable `.*| \\(consider enabling .*| \\(not recognized as one since .*| \\((for \\w+ starting|start marker) at .*",
            Pattern.DOTALL);

    private static final Pattern UNEXPECTED = Pattern.compile("(?:Unexpected|Illegal) character \\(.*?code (\\d+)");

    private JsonSyntax() {}

    /** Returns a factory for UTF-8 that shares no state. It has no limits: callers apply ours, and name them. */
    public static JsonFactory newFactory() {
        return JsonFactory.builder()
                .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                .disable(JsonFactory.Feature.CHARSET_DETECTION)
                .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(Integer.MAX_VALUE)
                        .maxNumberLength(Integer.MAX_VALUE)
                        .maxStringLength(Integer.MAX_VALUE)
                        .maxNameLength(Integer.MAX_VALUE)
                        .build())
                .build();
    }

    /**
     * Returns JSON in any of its encodings as text, without a byte-order mark. Jackson itself may replace a bad byte.
     *
     * @throws MalformedInput at the first such byte
     */
    public static String decode(byte[] json) {
        Charset charset =
                Opening.of(new ByteWindow(json), null, Integer.MAX_VALUE).charset();
        ByteBuffer bytes = ByteBuffer.wrap(json);
        try {
            return withoutMark(charset.newDecoder().decode(bytes).toString());
        } catch (CharacterCodingException e) {
            byte[] before =
                    withoutMark(new String(json, 0, bytes.position(), charset)).getBytes(StandardCharsets.UTF_8);
            throw TextPosition.START
                    .after(before, 0, before.length)
                    .malformed(DecodingReader.invalid(charset, json[bytes.position()]));
        }
    }

    public static String reason(JsonProcessingException e) {
        String message = e.getOriginalMessage();
        if (e instanceof JsonEOFException || message.startsWith("Unexpected end-of-input")) {
            return "invalid JSON: it ends before the object is closed";
        }
        String slip = slipIn(message);
        return "invalid JSON: " + (slip == null ? ASIDES.matcher(message).replaceFirst("") : slip);
    }

    /** Names the slips that people make, where Jackson says only what it expected. */
    private static @Nullable String slipIn(String message) {
        if (message.startsWith("Invalid UTF-8")) {
            return "the text is not UTF-8: it is damaged, or in another encoding";
        } else if (message.startsWith("Unrecognized character escape")) {
            return message + "; write a backslash, as in a Windows path, twice";
        }
        Matcher unexpected = UNEXPECTED.matcher(message);
        if (!unexpected.lookingAt() || message.contains("escape sequence") || message.contains("numeric value")) {
            return null;
        }
        int character = Integer.parseInt(unexpected.group(1));
        return character == '}' && message.endsWith("to start field name")
                ? "no key follows the object's last comma"
                : Slips.of(character);
    }

    private static String withoutMark(String text) {
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }
}
