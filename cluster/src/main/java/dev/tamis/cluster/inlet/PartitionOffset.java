package dev.tamis.cluster.inlet;

import dev.tamis.broker.inlet.Inlets.Inlet;
import dev.tamis.broker.inlet.Inlets.Position;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;

/** A partition under its name as an inlet, and the offset of its next record. */
record PartitionOffset(Inlet inlet, long next, Witness witness) {
    Position position() {
        return new Position(next, witness.stored());
    }

    /** Returns whether the log has gone back. The end must have been asked for after this place was reached. */
    boolean isBeyond(ListOffsetsResultInfo end) {
        return next > end.offset() || witness.epoch() > end.leaderEpoch().orElse(Integer.MAX_VALUE);
    }
}
