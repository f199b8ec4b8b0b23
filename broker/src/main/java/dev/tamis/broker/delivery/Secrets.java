package dev.tamis.broker.delivery;

import dev.tamis.broker.Refusal.Kind;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What signs a webhook's requests, or yields the keys of an email address's links.
 *
 * @param former signs too, until that time in milliseconds since 1970
 */
record Secrets(String current, @Nullable String former, long formerUntil) {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final String PREFIX = "whsec_";
    private static final int FEWEST_BYTES = 16;
    private static final int MOST_BYTES = 128;

    static Secrets of(String secret) {
        return new Secrets(secret, null, 0);
    }

    /** Returns a secret in the form that Standard Webhooks gives. */
    static String generate() {
        byte[] bits = new byte[32];
        RANDOM.nextBytes(bits);
        return PREFIX + Base64.getEncoder().encodeToString(bits);
    }

    /** Refuses a user's own secret that is not in that form, without quoting it. */
    static String require(String given) {
        int bytes;
        try {
            bytes = given.startsWith(PREFIX) ? Base64.getDecoder().decode(given.substring(PREFIX.length())).length : 0;
        } catch (IllegalArgumentException notBase64) {
            bytes = 0;
        }
        if (bytes < FEWEST_BYTES || bytes > MOST_BYTES) {
            throw Kind.MALFORMED.because(
                    "'secret' must be %s and the Base64 of %d to %d bytes".formatted(PREFIX, FEWEST_BYTES, MOST_BYTES));
        }
        return given;
    }

    List<String> signing(long now) {
        return former != null && now < formerUntil ? List.of(current, former) : List.of(current);
    }

    @Override
    public String toString() {
        return PREFIX;
    }
}
