package dev.tamis.broker.inlet;

import dev.tamis.broker.inlet.Inlets.Inlet;
import dev.tamis.broker.inlet.Inlets.Position;
import dev.tamis.broker.inlet.Inlets.Status;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jdbi.v3.core.Handle;

/** The SQL of inlets. */
final class InletTable {
    private InletTable() {}

    static List<String> namesOf(Handle sql, String topic) {
        return sql.select("SELECT name FROM inlets WHERE topic = ?", topic)
                .mapTo(String.class)
                .list();
    }

    static Optional<Position> find(Handle sql, Inlet inlet) {
        return sql.select("SELECT reached, witness FROM inlets WHERE name = ?", inlet.name())
                .map((row, context) -> new Position(row.getLong(1), row.getString(2)))
                .findOne();
    }

    /** Returns an inlet's position. A new inlet is given the start. */
    static Position open(Handle sql, Inlet inlet, long start) {
        sql.execute("""
                INSERT INTO inlets (name, reached, topic, part) VALUES (?, ?, ?, ?)
                ON CONFLICT (name) DO UPDATE SET topic = excluded.topic, part = excluded.part WHERE inlets.topic IS NULL""", inlet.name(), start, inlet.topic(), inlet.partition());
        return find(sql, inlet).orElseThrow();
    }

    /** Their positions stay, for a broker that is pointed at another Kafka and then back. */
    static void retire(Handle sql, String topic) {
        sql.execute("UPDATE inlets SET topic = NULL WHERE topic = ?", topic);
    }

    /** Returns false if the inlet is not where the caller thinks. */
    static boolean move(Handle sql, Inlet inlet, long from, Position to, int published, int refused) {
        return sql.createUpdate("""
                        UPDATE inlets SET reached = :next, witness = :witness, published = published + :published,
                            refused = refused + :refused WHERE name = :name AND reached = :from""")
                        .bind("next", to.next())
                        .bind("witness", to.witness())
                        .bind("published", published)
                        .bind("refused", refused)
                        .bind("name", inlet.name())
                        .bind("from", from)
                        .execute()
                == 1;
    }

    static void countGap(Handle sql, Inlet inlet) {
        sql.execute("UPDATE inlets SET gaps = gaps + 1 WHERE name = ?", inlet.name());
    }

    static List<Status> statuses(Handle sql, Map<Inlet, Long> ends) {
        return sql.select("SELECT * FROM inlets WHERE topic IS NOT NULL ORDER BY topic, part")
                .map((row, context) -> {
                    Inlet inlet = new Inlet(row.getString("name"), row.getString("topic"), row.getInt("part"));
                    long next = row.getLong("reached");
                    Long end = ends.get(inlet);
                    return new Status(
                            inlet,
                            next,
                            end == null ? OptionalLong.empty() : OptionalLong.of(Math.max(0, end - next)),
                            row.getLong("published"),
                            row.getLong("refused"),
                            row.getLong("gaps"));
                })
                .list();
    }
}
