package dev.tamis.cluster.kafka;

import dev.tamis.broker.log.PackedMessages;
import dev.tamis.cluster.journal.Change;
import dev.tamis.cluster.journal.Revision;
import dev.tamis.cluster.journal.Wire;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.BitSet;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A frame as Kafka carries it. The sequence counts from 0 in each lane and epoch. */
record SequencedFrame(long epoch, long sequence, Frame frame) {
    private static final byte VERSION = 2;

    byte[] encode() {
        return Wire.encode(out -> {
            out.writeByte(VERSION);
            out.writeLong(epoch);
            out.writeLong(sequence);
            write(out);
        });
    }

    /** Returns nothing for a record that no dispatcher of this version wrote. */
    static Optional<SequencedFrame> decode(byte @Nullable [] bytes) {
        try {
            return bytes == null
                    ? Optional.empty()
                    : Wire.decode(
                            bytes,
                            in -> in.readByte() == VERSION
                                    ? Optional.of(new SequencedFrame(in.readLong(), in.readLong(), read(in)))
                                    : Optional.empty());
        } catch (UncheckedIOException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private void write(DataOutputStream out) throws IOException {
        if (frame instanceof Frame.Published published) {
            out.writeByte('M');
            PackedMessages.write(out, published.message());
        } else if (frame instanceof Frame.Revised revised) {
            out.writeByte('R');
            writeChange(out, revised.change());
        } else if (frame instanceof Frame.Tick tick) {
            out.writeByte('T');
            out.writeLong(tick.round());
            out.writeLong(tick.revision());
        } else if (frame instanceof Frame.Begin begin) {
            out.writeByte('B');
            PackedMessages.writeBytes(out, begin.buckets().toByteArray());
            out.writeLong(begin.revision());
        } else if (frame instanceof Frame.LargeMessage large) {
            out.writeByte('m');
            out.writeLong(large.id());
        } else if (frame instanceof Frame.LargeRevision large) {
            out.writeByte('r');
            out.writeLong(large.number());
        } else {
            out.writeByte('P');
        }
    }

    private static Frame read(DataInputStream in) throws IOException {
        return switch (in.readByte()) {
            case 'M' -> new Frame.Published(PackedMessages.read(in));
            case 'R' -> new Frame.Revised(readChange(in));
            case 'T' -> new Frame.Tick(in.readLong(), in.readLong());
            case 'B' -> new Frame.Begin(BitSet.valueOf(PackedMessages.readBytes(in)), in.readLong());
            case 'm' -> new Frame.LargeMessage(in.readLong());
            case 'r' -> new Frame.LargeRevision(in.readLong());
            case 'P' -> new Frame.Ping();
            default -> throw new IOException("an unknown frame");
        };
    }

    private static void writeChange(DataOutputStream out, Change change) throws IOException {
        Revision revision = change.revision();
        out.writeLong(change.number());
        out.writeLong(change.afterEntry());
        Wire.writeText(out, revision.sort().name());
        out.writeLong(revision.subject());
        Wire.writeOptional(out, revision.value());
        Wire.writeOptional(out, revision.scope());
        out.writeInt(change.bucket());
        out.writeInt(change.formerBucket());
    }

    private static Change readChange(DataInputStream in) throws IOException {
        return new Change(
                in.readLong(),
                in.readLong(),
                new Revision(
                        Revision.Sort.valueOf(Wire.readText(in)),
                        in.readLong(),
                        Wire.readOptional(in),
                        Wire.readOptional(in)),
                in.readInt(),
                in.readInt());
    }
}
