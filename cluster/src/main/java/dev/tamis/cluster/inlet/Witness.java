package dev.tamis.cluster.inlet;

import java.util.Optional;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.jspecify.annotations.Nullable;

/**
 * What a partition held before a position, by which to tell later whether it is still the same log. Kafka gives offsets
 * out again after it has lost records.
 *
 * @param epoch the leader's epoch just before the position, or {@link #NONE}
 * @param offset that of the last record that was read, or {@link #NONE}
 * @param timestamp that record's
 */
record Witness(int epoch, long offset, long timestamp) {
    static final int NONE = -1;
    static final Witness UNKNOWN = new Witness(NONE, NONE, NONE);

    static Witness of(@Nullable String stored) {
        if (stored == null) {
            return UNKNOWN;
        }
        String[] parts = stored.split(" ", 3);
        return new Witness(Integer.parseInt(parts[0]), Long.parseLong(parts[1]), Long.parseLong(parts[2]));
    }

    String stored() {
        return epoch + " " + offset + " " + timestamp;
    }

    /** Given the epoch, a consumer checks that the log has not been cut before the offset. */
    OffsetAndMetadata at(long next) {
        return new OffsetAndMetadata(next, epoch == NONE ? Optional.empty() : Optional.of(epoch), "");
    }
}
