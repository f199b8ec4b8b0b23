package dev.tamis.broker.log;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/** What one message matched on one node of a cluster. No subscription is in two shares. */
public record Share(int matchCount, MatchList matches, ResultList results, Set<Integer> skipped) {
    /** What a node makes of a message that it cannot read at all. */
    public static final Share UNREAD =
            new Share(0, MatchList.of(new long[0]), ResultList.NONE, Set.of(Skips.EVERY_INBOX));

    public static Share of(Matched message) {
        return new Share(message.matchCount(), message.matches(), message.results(), message.skipped());
    }

    public static Share read(DataInput in) throws IOException {
        return new Share(
                in.readInt(),
                new MatchList(readBytes(in)),
                ResultList.ofColumn(in.readBoolean() ? readBytes(in) : null),
                readInboxes(in));
    }

    public void write(DataOutput out) throws IOException {
        out.writeInt(matchCount);
        writeBytes(out, matches.bytes());
        byte[] column = results.column();
        out.writeBoolean(column != null);
        if (column != null) {
            writeBytes(out, column);
        }
        out.writeInt(skipped.size());
        for (int inbox : skipped) {
            out.writeInt(inbox);
        }
    }

    public long byteCount() {
        return (long) matches.byteCount() + results.byteCount();
    }

    private static Set<Integer> readInboxes(DataInput in) throws IOException {
        Set<Integer> inboxes = new HashSet<>();
        for (int left = in.readInt(); left > 0; left--) {
            inboxes.add(in.readInt());
        }
        return inboxes;
    }

    private static byte[] readBytes(DataInput in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }

    private static void writeBytes(DataOutput out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }
}
