package dev.tamis.broker;

import dev.tamis.engine.read.Payload;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Publishing, and what was published. */
public interface Messages {
    /**
     * One request to publish.
     *
     * @param payloads each is a message or a batch, whose headers and topics hold for every message in it
     * @param pattern the id of one of the caller's patterns; the administrator names any as {@code publisher/id}
     */
    record Publication(
            List<Payload> payloads,
            @Nullable String idempotencyKey,
            @Nullable String pattern) {
        public Publication(Payload payload, @Nullable String idempotencyKey, @Nullable String pattern) {
            this(List.of(payload), idempotencyKey, pattern);
        }

        public Publication(Payload payload, @Nullable String idempotencyKey) {
            this(payload, idempotencyKey, null);
        }
    }

    /**
     * What publishing did.
     *
     * @param count how many messages there were; their ids run on from the first
     * @param matches pairs of a message and a subscription that it matched
     */
    record Receipt(long firstId, int count, long matches) {
        /** The matches of a cluster, which answers before it knows them. */
        public static final long UNKNOWN = -1;
    }

    /** Matches the messages and stores them, all or none. They are on disk when the future completes. */
    CompletableFuture<Receipt> publish(Caller caller, Publication publication);

    CompletableFuture<StoredMessage> get(Caller caller, long id, Allotment allotment);
}
