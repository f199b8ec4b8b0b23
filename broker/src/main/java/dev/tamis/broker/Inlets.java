package dev.tamis.broker;

import dev.tamis.engine.read.Payload;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Outside logs that are published from, such as the partitions of a Kafka topic. An inlet's position moves in the same
 * commit as its messages, so each is published once. These are for the broker's own connectors.
 */
public interface Inlets {
    /** Returns a name that is the same for all nodes of this broker, and for no other, not even one on a copy. */
    CompletableFuture<String> brokerName();

    /** Returns an inlet's position. A new inlet is given the one offered. */
    CompletableFuture<Long> open(String inlet, long start);

    /**
     * Publishes the payloads and moves the position, provided that it is still {@code from}. Of several payloads, none
     * is published if one is refused; a lone one that is refused is passed over.
     *
     * @return why a lone payload was refused, if it was; or nothing at all if the position has not moved
     */
    CompletableFuture<Optional<List<String>>> publish(String inlet, long from, long to, List<Payload> payloads);
}
