package dev.tamis.broker.inlet;

import dev.tamis.broker.inlet.Inlets.Incoming;
import dev.tamis.broker.inlet.Inlets.Inlet;
import dev.tamis.broker.inlet.Inlets.Refused;
import dev.tamis.broker.json.Json;
import dev.tamis.broker.store.Storable;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Keeps the latest records that were refused, so that the administrator can mend them and publish them again. */
final class RefusedRecords {
    private static final int MOST = 10_000;
    private static final long MOST_BYTES = 64 << 20;

    /** Of one record's value, and of its headers. It is what Kafka takes by default. */
    private static final int RECORD_BYTES = 1 << 20;

    private static final long PAGE_BYTES = 2 << 20;

    private RefusedRecords() {}

    static void add(Handle sql, Inlet inlet, Incoming record, String cause, Instant now) {
        byte[] value = record.payload().bytes();
        byte[] kept = Arrays.copyOf(value, Math.min(value.length, RECORD_BYTES));
        String all = Json.text(record.payload().headers());
        String headers = all.length() <= RECORD_BYTES ? all : "{}";
        long[] last = sql.select("SELECT id, bytes_through FROM refused_records ORDER BY id DESC LIMIT 1")
                .map((row, context) -> new long[] {row.getLong(1), row.getLong(2)})
                .findOne()
                .orElse(new long[2]);
        long id = last[0] + 1;
        long through = last[1] + kept.length + headers.length();
        sql.execute(
                "INSERT INTO refused_records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                id,
                inlet.topic(),
                inlet.partition(),
                record.offset(),
                now.toEpochMilli(),
                Storable.cause(cause),
                headers,
                kept,
                value.length,
                through);
        sql.execute("DELETE FROM refused_records WHERE id <= ?", id - MOST);
        sql.execute("DELETE FROM refused_records WHERE bytes_through <= ?", through - MOST_BYTES);
    }

    static List<Refused> page(Handle sql, long after, int limit) {
        return sql.select("""
                        SELECT * FROM refused_records WHERE id > ? AND bytes_through <=
                            ? + (SELECT bytes_through FROM refused_records WHERE id > ? ORDER BY id LIMIT 1)
                        ORDER BY id LIMIT ?""", after, PAGE_BYTES, after, limit)
                .map((row, context) -> new Refused(
                        row.getLong("id"),
                        row.getString("topic"),
                        row.getInt("part"),
                        row.getLong("record_offset"),
                        Instant.ofEpochMilli(row.getLong("refused_at")),
                        row.getString("cause"),
                        Json.readStringsByKey(row.getString("headers")),
                        row.getBytes("body"),
                        row.getInt("body_size")))
                .list();
    }
}
