package dev.tamis.cluster.peers;

import dev.tamis.broker.delivery.Deliveries.Attempt;
import dev.tamis.broker.delivery.SharedReports;
import dev.tamis.broker.delivery.Verdict;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Peers;
import dev.tamis.broker.store.PeriodicTask;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jdbi.v3.core.statement.PreparedBatch;

/** An outlet's owner stores its attempts a moment later, outside the commits. */
public final class StoredReports implements SharedReports {
    private static final Duration PAUSE = Duration.ofMillis(250);

    private final Database database;
    private final Map<Integer, Report> unsaved = new ConcurrentHashMap<>();
    private final PeriodicTask saving;

    public StoredReports(Database database) {
        this.database = database;
        saving = new PeriodicTask("saving attempts", PAUSE, this::save);
    }

    @Override
    public void post(int inbox, Report report) {
        unsaved.put(inbox, report);
    }

    @Override
    public Report of(int inbox) {
        return database.read(sql -> sql.select("SELECT failures, due_at, latest FROM attempts WHERE inbox = ?", inbox)
                .map((row, context) -> new Report(
                        row.getInt(1),
                        Optional.ofNullable(row.getObject(2, Long.class)).map(Instant::ofEpochMilli),
                        row.getString(3).lines().map(StoredReports::attempt).toList()))
                .findOne()
                .orElse(Report.NONE));
    }

    @Override
    public List<Integer> failing(int limit) {
        return database.read(
                sql -> sql.select("SELECT inbox FROM attempts WHERE failures > 0 ORDER BY failures DESC LIMIT ?", limit)
                        .mapTo(Integer.class)
                        .list());
    }

    @Override
    public void close() {
        saving.close();
    }

    private boolean save() {
        // In order, so that two nodes that save the same rows cannot deadlock.
        Map<Integer, Report> taken = new TreeMap<>(unsaved);
        if (!taken.isEmpty()) {
            database.writeApart(sql -> {
                PreparedBatch batch = sql.prepareBatch("""
                        INSERT INTO attempts (inbox, failures, due_at, latest) VALUES (?, ?, ?, ?) ON CONFLICT (inbox)
                        DO UPDATE SET failures = excluded.failures, due_at = excluded.due_at, latest = excluded.latest""");
                taken.forEach((inbox, report) -> batch.bind(0, inbox)
                        .bind(1, report.failures())
                        .bind(2, report.due().map(Instant::toEpochMilli).orElse(null))
                        .bind(
                                3,
                                report.attempts().stream()
                                        .map(StoredReports::line)
                                        .collect(Collectors.joining("\n")))
                        .add());
                batch.execute();
                return sql.execute(
                        "DELETE FROM attempts WHERE inbox = ANY(CAST(? AS BIGINT[])) AND latest = '' AND due_at IS NULL",
                        Peers.array(taken.keySet()));
            });
            taken.forEach(unsaved::remove);
        }
        return false;
    }

    private static String line(Attempt attempt) {
        Verdict verdict = attempt.verdict();
        return String.join(
                " ",
                attempt.at().toString(),
                Long.toString(attempt.cursor().orElse(0)),
                verdict.result().name(),
                verdict.pause().toString(),
                verdict.detail().replaceAll("\\p{Cntrl}", " "));
    }

    private static Attempt attempt(String line) {
        String[] parts = line.split(" ", 5);
        long cursor = Long.parseLong(parts[1]);
        return new Attempt(
                Instant.parse(parts[0]),
                cursor == 0 ? OptionalLong.empty() : OptionalLong.of(cursor),
                new Verdict(Verdict.Result.valueOf(parts[2]), parts[4], Duration.parse(parts[3])));
    }
}
