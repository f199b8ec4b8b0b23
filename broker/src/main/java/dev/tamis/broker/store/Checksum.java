package dev.tamis.broker.store;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A CRC-32C of some of a row's values, kept in the row. SQLite has no checksums, and PostgreSQL's are optional, so a
 * database gives out a changed byte as readily as a sound one. Stored rows depend on how this is computed.
 */
public final class Checksum {
    private final CRC32C crc = new CRC32C();
    private final ByteBuffer number = ByteBuffer.allocate(Long.BYTES);

    private Checksum() {}

    public static Checksum of(long key) {
        return new Checksum().and(key);
    }

    public Checksum and(long value) {
        crc.update(number.putLong(0, value).array());
        return this;
    }

    /** Null counts as empty, since a driver may give the one for the other. */
    public Checksum and(byte @Nullable [] value) {
        if (value != null) {
            crc.update(value);
        }
        return and(value == null ? 0 : value.length);
    }

    public Checksum and(@Nullable String value) {
        return and(value == null ? null : value.getBytes(StandardCharsets.UTF_8));
    }

    public int column() {
        return (int) crc.getValue();
    }

    /** Throws unless the column agrees.  */
    public void verify(ResultSet row, int column, String kind, long id) throws SQLException {
        int stored = row.getInt(column);
        if (row.wasNull() || stored != column()) {
            throw Damage.found(kind + " " + id + " is not as it was written");
        }
    }
}
