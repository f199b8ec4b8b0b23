package dev.tamis.broker.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.UUID;
import org.jdbi.v3.core.Handle;

/**
 * Where the data is. A copy has all the names that are stored in it, so a name that it must not share with its original,
 * such as that of a Kafka group, takes one of these as well. Each is eight hexadecimal digits.
 *
 * @param tables differs for a restored dump, but not for a copy of a server's files, such as a standby
 * @param address differs for those too, if they run at the same time; a failover or a move changes it
 * @param run differs for every copy and is the same by any route, but each start of the server changes it
 */
public record DatabaseLocation(String tables, String address, String run) {
    static DatabaseLocation ofPostgresql(Handle sql) {
        return sql.select("""
                        SELECT concat_ws(' ', system_identifier, d.oid, 'counters'::regclass::oid),
                               concat_ws(' ', inet_server_addr(), inet_server_port()),
                               extract(epoch FROM pg_postmaster_start_time())
                        FROM pg_control_system(), pg_database d WHERE datname = current_database()""")
                .map((row, context) -> new DatabaseLocation(
                        digest(row.getString(1)),
                        digest(row.getString(1) + " " + row.getString(2)),
                        digest(row.getString(1) + " " + row.getString(3))))
                .one();
    }

    static DatabaseLocation ofFile(Path file) {
        try {
            String place = digest(file.toRealPath() + " "
                    + Files.readAttributes(file, BasicFileAttributes.class).fileKey());
            return new DatabaseLocation(place, place, place);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String digest(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8))
                .toString()
                .substring(0, 8);
    }
}
