package dev.tamis.broker;

import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The links over which this broker gets messages from others. Only the administrator sees them. */
public interface Links {
    /** The upstream broker, and the subscriber that the link is there. */
    record Target(URI url, String subscriber, String token) {
        /** Returns the URL in its usual spelling, without a slash at the end. */
        public String base() {
            return HttpUrl.parse("'url'", url.toString()).toString().replaceFirst("/+$", "");
        }

        @Override
        public String toString() {
            return subscriber + " at " + url;
        }
    }

    enum State {
        /** Upstream has not been heard yet. */
        CONNECTING,
        /** Messages flow, but upstream has yet to learn of some subscriptions. */
        UPDATING,
        /** Upstream covers every subscription that this broker has acknowledged. */
        CURRENT,
        DOWN;

        public String key() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * What has crossed a link. Bytes are those of bodies, compressed.
     *
     * @param received messages, the next two kinds included
     * @param duplicates those that had come another way before
     * @param refused those over this broker's limits
     */
    record Traffic(long received, long duplicates, long refused, long gaps, long bytesReceived, long bytesSent) {}

    /** A number of messages, and their size. */
    record Volume(long messages, long bytes) {}

    /** What a link has registered upstream, and why that is wider than it should be, if it is. */
    record Registered(
            int subscriptions, long bytes, @Nullable String warning) {}

    /**
     * How a link stands.
     *
     * @param upstream that broker's id, once it is known
     * @param saved what did not have to cross, unless a scope hides that
     */
    record Status(
            String name,
            Target target,
            State state,
            @Nullable String error,
            @Nullable String upstream,
            Duration lag,
            @Nullable Instant lastContact,
            Traffic traffic,
            @Nullable Volume saved,
            Registered summary) {}

    record Saved(Status status, boolean created) {}

    /** Makes or changes a link. It keeps its place for as long as it leads to the same subscriber of the same broker. */
    CompletableFuture<Saved> put(Caller caller, String name, Target target);

    CompletableFuture<Status> get(Caller caller, String name);

    /** Lists them all, in the order of their names. */
    CompletableFuture<List<Status>> list(Caller caller);

    CompletableFuture<Void> delete(Caller caller, String name);

    /** Starts the links, and closes the carrier with the broker. */
    void attach(LinkCarrier carrier);
}
