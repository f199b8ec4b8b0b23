package dev.tamis.broker.context;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.store.Storable;
import dev.tamis.engine.read.Format;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.MessageSplitter;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.Piece;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.schema.MessageCheck;
import dev.tamis.engine.variables.Context;
import dev.tamis.engine.variables.ContextJson;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A JSON merge patch that has been read from a request. */
record ContextPatch(Map<String, @Nullable Object> members) {
    private static final int MOST_IN_A_BATCH = 100_000;
    private static final long MOST_VALUES = Runtime.getRuntime().maxMemory() / 512;

    /** Binds the administrator too. It is some 600,000 values. */
    private static final long CONTEXT_BYTES = 64 << 20;

    private static final String LINE = "expected {\"subscriber\":\"NAME\",\"context\":{…}}";
    private static final ReadLimits LIMITS =
            new ReadLimits(Contexts.REQUEST_BYTES, ReadLimits.DEFAULT.depth(), 0, ReadLimits.DEFAULT.numberLength());
    private static final MessageCheck SYNTAX = new MessageCheck(LIMITS);

    static ContextPatch read(byte[] body) {
        requireRoom(body);
        try {
            return new ContextPatch(object(new Piece(body, null, 1, 1), true));
        } catch (MalformedInput fault) {
            throw Refusal.of(fault);
        }
    }

    /** Gives each patch of a batch with its subscriber's name. Every refusal, the receiver's too, tells the place. */
    static void readAll(byte[] body, BiConsumer<String, ContextPatch> receiver) {
        requireRoom(body);
        try {
            MessageSplitter lines = MessageSplitter.of(body, null, LIMITS);
            int count = 0;
            for (Piece line = lines.next(); line != null; line = lines.next()) {
                if (++count > MOST_IN_A_BATCH) {
                    throw Kind.TOO_LARGE.because("a batch has at most " + MOST_IN_A_BATCH + " patches");
                }
                readLine(line, receiver);
            }
        } catch (MalformedInput fault) {
            throw Refusal.of(fault);
        }
    }

    Context applyTo(Context context) {
        Context patched;
        try {
            patched = context.patched(members);
        } catch (IllegalArgumentException e) {
            throw Kind.TOO_LARGE.because(String.valueOf(e.getMessage()));
        }
        if (patched.bytes() > CONTEXT_BYTES) {
            throw Kind.TOO_LARGE.because("a context takes at most " + (CONTEXT_BYTES >> 20) + " MiB of memory");
        }
        return patched;
    }

    /** Returns a length that the JSON of every context has at least, once it is patched. */
    long leastCharacters() {
        return leastCharacters(members);
    }

    /** Counts the values before they are read, by the commas and brackets between them: each is an object of some size. */
    private static void requireRoom(byte[] body) {
        long values = 0;
        for (int i = 0; i < body.length && body.length > MOST_VALUES; i++) {
            values += body[i] == ',' || body[i] == '[' || body[i] == '{' ? 1 : 0;
        }
        if (values > MOST_VALUES) {
            throw Kind.TOO_LARGE.because("an update has at most " + MOST_VALUES
                    + " values in this heap; send it in parts, or raise -Xmx in JAVA_OPTS");
        }
    }

    private static long leastCharacters(@Nullable Object json) {
        if (json instanceof Map<?, ?> object) {
            return object.entrySet().stream()
                    .filter(member -> member.getValue() != null)
                    .mapToLong(member -> leastCharacters(member.getKey()) + 1 + leastCharacters(member.getValue()))
                    .sum();
        } else if (json instanceof List<?> array) {
            return array.stream().mapToLong(item -> 1 + leastCharacters(item)).sum();
        }
        return json instanceof String text ? text.length() + 2 : 1;
    }

    @SuppressWarnings("unchecked") // ContextJson makes no other maps.
    private static void readLine(Piece line, BiConsumer<String, ContextPatch> receiver) {
        try {
            Map<String, @Nullable Object> members = object(line, false);
            if (members.size() != 2
                    || !(members.get("subscriber") instanceof String subscriber)
                    || !(members.get("context") instanceof Map<?, ?> patch)) {
                throw Kind.MALFORMED.because(LINE);
            }
            receiver.accept(subscriber, new ContextPatch((Map<String, @Nullable Object>) patch));
        } catch (MalformedInput fault) {
            throw line.placeInSource(fault);
        } catch (Refusal e) {
            throw e.kind().because("line " + line.line() + ", column " + line.column() + ": " + e.detail());
        }
    }

    /** Takes a piece in any encoding, or else one that is meant to be UTF-8. */
    private static Map<String, @Nullable Object> object(Piece piece, boolean anyEncoding) {
        String text = new String(piece.bytes(), StandardCharsets.UTF_8);
        // Decoding hides a bad byte behind this character. The check costs a second reading, and finds its place.
        if (anyEncoding || text.indexOf('\uFFFD') >= 0) {
            if (SYNTAX.formatOf(Payload.of(piece.bytes())) != Format.JSON) {
                throw Kind.MALFORMED.because("expected a JSON object");
            }
            text = piece.text();
        }
        Map<String, @Nullable Object> members = ContextJson.parse(text);
        if (text.contains("\\u")) {
            // Only an escape can spell half of a surrogate pair. As one value, the members need no table of names.
            Storable.require(
                    "a context",
                    new ContextPatch(Map.of("", members)).applyTo(Context.EMPTY).json());
        }
        return members;
    }
}
