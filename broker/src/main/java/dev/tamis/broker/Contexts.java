package dev.tamis.broker;

import java.util.concurrent.CompletableFuture;

/**
 * The values that a subscriber's conditions read as {@code $name}. An update that has succeeded holds for every later
 * message, and by itself notifies nobody. With {@code sync} it is on disk before it succeeds, and otherwise within a second.
 */
public interface Contexts {
    /** The most that one patch, or one batch of them, may take. */
    int REQUEST_BYTES = 16 << 20;

    /** Returns a JSON object, which is empty if nothing is set. */
    CompletableFuture<String> get(Caller caller, String subscriber);

    /** Applies a JSON merge patch. */
    CompletableFuture<Void> patch(Caller caller, String subscriber, byte[] patch, boolean sync);

    /** Applies JSON Lines of {@code {"subscriber":…,"context":{…}}} in order and in one step, or none of them. */
    CompletableFuture<Void> patchAll(Caller caller, byte[] lines, boolean sync);
}
