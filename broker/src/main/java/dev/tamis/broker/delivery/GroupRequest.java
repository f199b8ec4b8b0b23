package dev.tamis.broker.delivery;

import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.json.Patch;
import dev.tamis.broker.json.Verbatim;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The body of a group's PUT. */
public record GroupRequest(
        Patch<String> subscribers,
        Patch<Integer> lease,
        Patch<Integer> maxAttempts,
        Patch<Boolean> paused,
        Patch<String> url,
        Patch<String> kafka,
        Patch<Map<String, String>> headers,
        Patch<String> secret,
        Patch<String> format,
        Patch<Verbatim> template,
        Patch<Integer> concurrency,
        Patch<String> orderBy,
        Patch<Integer> batch) {
    private static final int USUAL_LEASE = 30;
    private static final int SELECTOR_CHARACTERS = 401;

    /** Returns the keys that a group shares with a delivery. */
    DeliveryRequest delivery() {
        Patch<String> none = new Patch<>(false, null);
        return new DeliveryRequest(
                url,
                kafka,
                none,
                none,
                headers,
                secret,
                format,
                template,
                concurrency,
                orderBy,
                batch,
                maxAttempts,
                paused);
    }

    /** Takes the hash of the token that a new group gets. */
    Group applyTo(@Nullable Group before, String tokenHash) {
        String selector = subscribers.applyTo(before == null ? null : before.subscribers());
        if (selector == null) {
            throw Kind.MALFORMED.because("a group needs 'subscribers': a name, or a prefix and *");
        }
        if (DeliveryRequest.text("subscribers", selector, SELECTOR_CHARACTERS).matches("(?s).*\\*.+|.*/.*")) {
            throw Kind.MALFORMED.because(
                    "'subscribers' is a name, or a prefix with one * at its end, not '" + selector + "'");
        }
        return new Group(
                selector,
                DeliveryRequest.within("lease", lease, Group.LONGEST_LEASE)
                        .applyTo(before == null ? USUAL_LEASE : before.lease(), USUAL_LEASE),
                before == null ? tokenHash : before.tokenHash());
    }
}
