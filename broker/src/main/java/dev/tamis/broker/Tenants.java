package dev.tamis.broker;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** How much a subscriber may use, and uses. The administrator's own requests meet no quota. */
public interface Tenants {
    record Use(long used, int quota) {}

    /** A stream or a waiting request that is counted. */
    interface Reader {
        /** Returns how long a stream that has caught up should rest between pages. */
        Duration pause();

        /** Must be called once, when the reading has ended. */
        void leave();
    }

    /** Returns every quota of the subscriber, in order. */
    CompletableFuture<Map<Quota, Use>> usage(Caller caller, String subscriber);

    /** Counts a request of any kind, or throws its {@link Refusal}. A front calls it once it knows the caller. */
    void admitRequest(Caller caller);

    /** Counts a stream or a waiting request.  */
    CompletableFuture<Reader> admitReader(Caller caller, String subscriber);
}
