package dev.tamis.broker.link;

import dev.tamis.broker.Refusal;
import java.net.URI;
import java.util.concurrent.CompletableFuture;

/** Talks to upstream brokers. Which links run in this process is the broker's business. */
public interface LinkCarrier extends AutoCloseable {
    /** A link at work. */
    interface Running {
        /** Tells it that there are new subscriptions. It does not block. */
        void wake();

        /** Returns once it has stopped. What it has registered upstream stays, and gathers messages. */
        void stop();

        /** Stops it for good, and makes one attempt to remove its subscriptions upstream. */
        void withdraw();
    }

    /** Fails with a {@link Refusal} if the URL leads where the broker may not go. */
    CompletableFuture<Void> vet(URI url);

    Running start(LinkEnd end, Interests interests);

    @Override
    void close();
}
