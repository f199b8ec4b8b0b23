package dev.tamis.broker.delivery;

import dev.tamis.broker.Refusal.Kind;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where and when a subscriber's notifications are sent. Making one refuses an address that is malformed. */
public record Addresses(
        @Nullable String email,
        @Nullable Digest digest,
        @Nullable String webhook,
        WebhookFormat webhookFormat) {
    public static final Addresses NONE = new Addresses(null, null, null);

    private static final int EMAIL_CHARACTERS = 254;

    /** One bare mailbox. Names, lists, quotes, comments and routes would give a header or a relay more to read into it. */
    private static final Pattern MAILBOX =
            Pattern.compile("[\\w#$&'*+/=?^`{|}~-]+(\\.[\\w#$&'*+/=?^`{|}~-]+)*@[A-Za-z0-9-]+(\\.[A-Za-z0-9-]+)*");

    public Addresses {
        if (email != null) {
            requireMailbox(email);
        }
        if (webhook != null) {
            Target.url("'webhook'", webhook, null, null);
        } else if (webhookFormat != WebhookFormat.NOTIFICATION) {
            throw Kind.MALFORMED.because("'webhookFormat' needs a 'webhook'");
        }
    }

    public Addresses(@Nullable String email, @Nullable Digest digest, @Nullable String webhook) {
        this(email, digest, webhook, WebhookFormat.NOTIFICATION);
    }

    static String requireMailbox(String email) {
        if (email.length() > EMAIL_CHARACTERS || !MAILBOX.matcher(email).matches()) {
            throw Kind.MALFORMED.because("'email' must be one plain address, such as ann@example.org, of at most "
                    + EMAIL_CHARACTERS + " ASCII characters");
        }
        return email;
    }
}
