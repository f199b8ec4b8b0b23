package dev.tamis.system.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.broker.local.DataDirectory;
import dev.tamis.broker.store.Dialect;
import dev.tamis.cli.Tamis;
import dev.tamis.cli.shell.Streams;
import dev.tamis.system.compatibility.Fixture.Kind;
import dev.tamis.system.compatibility.Stage.Request;
import dev.tamis.testing.Postgres;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code tamis copy}. */
@Tag("once")
class CopyTest {
    @TempDir
    Path data;

    private final String url = Postgres.shared().newSchema();
    private final Dialect target = Dialect.postgresql(url);

    @Test
    void theFirstReleasesDataGivesItsAnswersOnPostgresql() throws IOException, SQLException {
        Fixture fixture = new Fixture(12, Kind.SQLITE);
        Map<String, List<String>> before = rows(fixture.restore(data));
        assertThat(copy(0)).contains("Copied and checked");
        assertThat(rows(source())).as("the source").isEqualTo(before);
        FormatsTest.assertGoesOnAs(fixture.transcript(), target, data);
    }

    @Test
    void aBrokerWithAllKindsOfWorkUnderWayGoesOnAlike() throws IOException {
        List<Request> questions = Story.tell(source(), data);
        copy(0);
        assertThat(rows(target)).isEqualTo(rows(source()));

        try (Stage original = new Stage(source(), data, Stage.NOW);
                Stage copy = new Stage(target, data, Stage.NOW)) {
            for (Request question : questions) {
                assertThat(copy.ask(question)).as(question.route()).isEqualTo(original.ask(question));
            }
            assertThat(new Outbox(copy.broker).firsts()).isEqualTo(new Outbox(original.broker).firsts());
            assertThat(copy(1)).contains("another broker is using this database");
        }
        assertThat(copy(1)).contains("is not empty", "a broker's data");
    }

    @Test
    void refusesInWordsAndLeavesNothingInTheWayOfTheNextAttempt() throws IOException, SQLException {
        assertThat(copy(1)).contains("there is no " + data.resolve("tamis.db"));
        new Fixture(12, Kind.SQLITE).restore(data);
        DataDirectory held = DataDirectory.open(data);
        try (held) {
            assertThat(copy(1)).contains("a broker is using " + data, "stop it");
        }

        execute(target, "CREATE TABLE invoices (id INTEGER)");
        assertThat(copy(1)).contains("is not empty", "'invoices'");
        execute(target, "DROP TABLE invoices");

        execute(source(), "UPDATE subscribers SET managed = managed + 7");
        assertThat(copy(1)).contains("the table subscribers: 'managed' in row 1");
        assertThat(rows(target).get("messages")).isEmpty();
        execute(source(), "UPDATE subscribers SET managed = managed - 7");

        execute(
                target,
                "CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.entry = 77; RETURN NEW; END $$");
        execute(target, "CREATE TRIGGER spoil BEFORE INSERT ON positions FOR EACH ROW EXECUTE FUNCTION spoil()");
        assertThat(copy(1)).contains("the table positions", "are not the");
        execute(target, "DROP TRIGGER spoil ON positions");

        byte[] sound = Files.readAllBytes(data.resolve("tamis.db"));
        damage("messages");
        assertThat(copy(1)).contains("the database is damaged");
        Files.write(data.resolve("tamis.db"), sound);

        copy(0);
        assertThat(rows(target)).isEqualTo(rows(source()));
    }

    private Dialect source() {
        return Dialect.sqlite(data.resolve("tamis.db"));
    }

    /** Returns what the command says. */
    private String copy(int status) {
        StringWriter err = new StringWriter();
        Streams streams = new Streams(
                InputStream.nullInputStream(), OutputStream.nullOutputStream(), new PrintWriter(err), Optional::empty);
        assertThat(Tamis.run(streams, "copy", "--data", data.toString(), "--database", url))
                .as("%s", err)
                .isEqualTo(status);
        return err.toString();
    }

    private void damage(String table) throws IOException {
        long start = Jdbi.create(source().source())
                .withHandle(sql -> sql.select(
                                "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE name = ?",
                                table)
                        .mapTo(long.class)
                        .one());
        try (RandomAccessFile file =
                new RandomAccessFile(data.resolve("tamis.db").toFile(), "rw")) {
            file.seek(start);
            file.write(new byte[16]);
        }
    }

    private static void execute(Dialect database, String statement) {
        Jdbi.create(database.source()).useHandle(sql -> sql.execute(statement));
    }

    /** Reads every table through plain JDBC, which the copy does not use for PostgreSQL. */
    private static Map<String, List<String>> rows(Dialect database) {
        Map<String, List<String>> tables = new TreeMap<>();
        try (Handle sql = Jdbi.open(database.source())) {
            sql.queryMetadata(all -> all.getTables(null, all.getConnection().getSchema(), "%", new String[] {"TABLE"}))
                    .map((row, context) -> row.getString("TABLE_NAME"))
                    .list()
                    .forEach(table -> tables.put(
                            table,
                            sql.select("SELECT * FROM " + table).mapToMap().list().stream()
                                    .map(row -> row.values().stream()
                                            .map(CopyTest::spelled)
                                            .toList()
                                            .toString())
                                    .sorted()
                                    .toList()));
        }
        tables.remove("flyway_schema_history");
        return tables;
    }

    private static String spelled(Object value) {
        if (value instanceof Boolean flag) {
            return flag ? "1" : "0";
        }
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value == null ? "(null)" : "" + value;
    }
}
