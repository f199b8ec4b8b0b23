package dev.tamis.broker.delivery;

import dev.tamis.broker.Notification;
import dev.tamis.broker.store.Pools;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;

/** Writes and sends emails. What to send, and when to try again, is the broker's business. No method blocks. */
public interface MailCarrier extends AutoCloseable {
    /** The most emails that a carrier is given at once. */
    int CONCURRENT = Pools.MAILING.threads();

    /** What a link in an email does. */
    enum Link {
        CONFIRM,
        UNSUBSCRIBE;

        /** Returns the link's path at the broker, up to its key. */
        public String path() {
            return "/mail/" + name().toLowerCase(Locale.ROOT) + "/";
        }
    }

    /**
     * One email of notifications.
     *
     * @param gap whether notifications before these were lost to retention
     */
    record Letter(
            String subscriber, String address, List<Notification> notifications, boolean gap, String unsubscribeKey) {}

    CompletableFuture<Verdict> send(Letter letter);

    /** Asks the holder of an address whether it wants the subscriber's notifications. */
    CompletableFuture<Verdict> askToConfirm(String subscriber, String address, String confirmationKey);

    @Override
    void close();
}
