package dev.tamis.broker.delivery;

import dev.tamis.broker.Notification;
import dev.tamis.broker.Refusal;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Makes the requests of webhooks. What to send, and when to try again, is the broker's business. No method blocks. */
public interface WebhookCarrier extends AutoCloseable {
    /**
     * One request.
     *
     * @param id the same for every attempt at this notification
     * @param gap whether notifications before this one were lost to retention
     */
    record Call(String url, String secret, WebhookFormat format, String id, Notification notification, boolean gap) {}

    /** Fails with a {@link Refusal} if the URL leads where the broker may not go, and calls it {@code what}. */
    CompletableFuture<Void> vet(String what, String url);

    /** Ends within a bounded time, whatever the receiver does. */
    CompletableFuture<Verdict> post(Call call);

    /** Does the same with another request, unsigned, which it makes on a thread of its own. */
    CompletableFuture<Verdict> post(String url, Supplier<Post> request);

    @Override
    void close();
}
