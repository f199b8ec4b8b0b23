package dev.tamis.cluster.journal;

import dev.tamis.broker.log.Share;
import dev.tamis.broker.store.Database;
import dev.tamis.engine.condition.Failure;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One node's answer to one round.
 *
 * @param lane the partition on which the node got the round
 * @param busyNanos how long it worked on the round
 * @param overflowed whether the findings were too large to hold, and so are left out
 * @param findings only for messages that have a match or a failure
 */
public record Report(long round, int lane, long busyNanos, boolean overflowed, List<Finding> findings) {
    /** The channel on which a stored report is announced. */
    public static final String CHANNEL = "tamis_reports";

    /** What a message matched, and the cause for each key that had no answer. */
    public record Finding(long message, Share share, Map<Long, Failure> failures) {
        private static final int FAILURE_BYTES = 200;

        public long byteCount() {
            return share.byteCount() + (long) FAILURE_BYTES * failures.size();
        }
    }

    public void store(Database database, long epoch) {
        byte[] bytes = Wire.encode(this::write);
        database.writeApart(sql ->
                sql.execute("INSERT INTO reports (epoch, report) VALUES (?, ?); NOTIFY " + CHANNEL, epoch, bytes));
    }

    /** Takes the stored reports of an epoch, and discards those of earlier ones. */
    public static List<Report> takeAll(Database database, long epoch) {
        return database.writeApart(sql -> sql.select("""
                        WITH taken AS (DELETE FROM reports WHERE epoch <= ? RETURNING epoch, report)
                        SELECT report FROM taken WHERE epoch = ?""", epoch, epoch)
                .map((row, context) -> Wire.decode(row.getBytes(1), Report::read))
                .list());
    }

    private void write(DataOutputStream out) throws IOException {
        out.writeLong(round);
        out.writeInt(lane);
        out.writeLong(busyNanos);
        out.writeBoolean(overflowed);
        for (Finding finding : findings) {
            out.writeLong(finding.message());
            finding.share().write(out);
            out.writeInt(finding.failures().size());
            for (Map.Entry<Long, Failure> failure : finding.failures().entrySet()) {
                out.writeLong(failure.getKey());
                out.writeByte(failure.getValue().kind().ordinal());
                Wire.writeText(out, failure.getValue().cause());
            }
        }
    }

    private static Report read(DataInputStream in) throws IOException {
        Report report = new Report(in.readLong(), in.readInt(), in.readLong(), in.readBoolean(), new ArrayList<>());
        while (in.available() > 0) {
            Finding finding = new Finding(in.readLong(), Share.read(in), new HashMap<>());
            for (int left = in.readInt(); left > 0; left--) {
                finding.failures()
                        .put(in.readLong(), new Failure(Failure.Kind.values()[in.readByte()], Wire.readText(in)));
            }
            report.findings().add(finding);
        }
        return report;
    }
}
