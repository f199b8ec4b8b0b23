package dev.tamis.broker.delivery;

import java.util.Locale;
import java.util.concurrent.CompletableFuture;

/** Takes notifications to one kind of address. What to send, and when to try again, is the broker's business. No method blocks. */
public interface Carrier extends AutoCloseable {
    /** What an address is. Stored by name. */
    enum Kind {
        URL,
        KAFKA,
        /** One of the broker's own topics. */
        TOPIC,
        /** It has a {@link MailCarrier} instead. */
        EMAIL;

        /** Returns the key that gives such an address in a request. */
        public String key() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Fails with a {@link dev.tamis.broker.Refusal} if the address cannot be used, and calls it {@code what}. */
    CompletableFuture<Void> vet(String what, String address);

    /** Ends within a bounded time, whatever the receiver does. The verdict holds for all the items. */
    CompletableFuture<Verdict> post(Call call);

    @Override
    void close();
}
