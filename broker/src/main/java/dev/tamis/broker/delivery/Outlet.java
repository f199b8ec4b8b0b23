package dev.tamis.broker.delivery;

import dev.tamis.broker.account.Tokens;
import dev.tamis.broker.delivery.MailCarrier.Link;
import dev.tamis.broker.log.Keys;
import dev.tamis.toolkit.subscription.Delivery;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;

/**
 * The address of one subscriber for one delivery mode.
 *
 * @param secret signs a webhook's requests, or yields the keys of an email address's links
 */
record Outlet(
        int subscriberId,
        String subscriber,
        Delivery mode,
        String address,
        String secret,
        WebhookFormat format,
        Stage stage) {
    private static final SecureRandom RANDOM = new SecureRandom();

    /** Stored by name. */
    enum Stage {
        /** The request to confirm has still to be sent. */
        TO_ASK,
        ASKED,
        ACTIVE,
        GONE,
        UNSUBSCRIBED
    }

    /** Returns a secret in the form that Standard Webhooks gives. */
    static String newSecret() {
        byte[] bits = new byte[32];
        RANDOM.nextBytes(bits);
        return "whsec_" + Base64.getEncoder().encodeToString(bits);
    }

    /** Returns the subscriber that a key claims to be about, or 0. */
    static int subscriberIdIn(String key) {
        return key.matches("[0-9]{1,9}-[0-9a-f]+") ? Integer.parseInt(key.substring(0, key.indexOf('-'))) : 0;
    }

    int inbox() {
        return Keys.inbox(subscriberId, Keys.code(mode));
    }

    Outlet at(Stage other) {
        return new Outlet(subscriberId, subscriber, mode, address, secret, format, other);
    }

    /** Each link has its own key, so that a forwarded notification cannot confirm anything. */
    String key(Link link) {
        return subscriberId + "-" + Tokens.hash(link + secret).substring(0, 32);
    }

    boolean opens(Link link, String key) {
        return MessageDigest.isEqual(key(link).getBytes(StandardCharsets.UTF_8), key.getBytes(StandardCharsets.UTF_8));
    }
}
