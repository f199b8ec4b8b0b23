package dev.tamis.server.http;

import dev.tamis.broker.Refusal.Kind;
import dev.tamis.toolkit.subscription.TimeSettings;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The query of a URL. */
public final class Parameters {
    private static final int MOST = 4_096;

    private final Map<String, List<String>> values;

    Parameters(String uri) {
        try {
            values = new QueryStringDecoder(
                            uri, StandardCharsets.UTF_8, true, MOST + 1, /* semicolonIsNormalChar= */ true)
                    .parameters();
        } catch (IllegalArgumentException e) {
            throw Kind.MALFORMED.because("the query is malformed: " + e.getMessage());
        }
        if (values.values().stream().mapToInt(List::size).sum() > MOST) {
            throw Kind.MALFORMED.because("the query has more than " + MOST + " parameters");
        }
    }

    public Parameters allowOnly(List<String> known) {
        for (String name : values.keySet()) {
            if (!known.contains(name)) {
                throw Kind.MALFORMED.because("unknown query parameter '%s'; this route takes %s"
                        .formatted(name, known.isEmpty() ? "none" : String.join(", ", known)));
            }
        }
        return this;
    }

    public List<String> all(String name) {
        return values.getOrDefault(name, List.of());
    }

    /** Takes an empty value for none. */
    public Optional<String> one(String name) {
        List<String> given = all(name);
        if (given.size() > 1) {
            throw Kind.MALFORMED.because("the query gives '" + name + "' more than once");
        }
        return given.stream().filter(value -> !value.isEmpty()).findFirst();
    }

    /** Returns false for a parameter that is missing. */
    public boolean flag(String name) {
        return flag(name, false);
    }

    public boolean flag(String name, boolean ifMissing) {
        String text = one(name).orElse(String.valueOf(ifMissing || !all(name).isEmpty()));
        if (!text.equals("true") && !text.equals("false")) {
            throw Kind.MALFORMED.because("'" + name + "' must be true or false, not '" + text + "'");
        }
        return text.equals("true");
    }

    /** An offset's plus sign that nobody escaped arrives as a blank, and is taken for what was meant. */
    public Optional<Instant> time(String name) {
        return one(name).map(text -> time(name, text.replace(' ', '+')));
    }

    public static Instant time(String name, String text) {
        return TimeSettings.parse(text)
                .orElseThrow(() -> Kind.MALFORMED.because(
                        "'" + name + "' must be " + TimeSettings.EXPECTED + ", not '" + text + "'"));
    }

    /** Returns how many items a page may have. Asking for more than the most gives the most. */
    public int limit() {
        return one("limit")
                .map(text -> {
                    if (!text.matches("0*[1-9][0-9]*")) {
                        throw Kind.MALFORMED.because("'limit' must be a whole number from 1, not '" + text + "'");
                    }
                    return (int) Math.min(1_000, Double.parseDouble(text));
                })
                .orElse(100);
    }

    /** Reads a number of seconds, which may have a fraction. Asking for more than the most gives the most. */
    public Duration seconds(String name, Duration most) {
        String text = one(name).orElse("0");
        if (!text.matches("[0-9]+(\\.[0-9]+)?")) {
            throw Kind.MALFORMED.because("'" + name + "' must be a number of seconds, not '" + text + "'");
        }
        return Duration.ofMillis(Math.min(most.toMillis(), (long) (1_000 * Double.parseDouble(text))));
    }
}
