package dev.tamis.system.compatibility;

import dev.tamis.broker.store.Dialect;
import dev.tamis.system.compatibility.Stage.Answer;
import dev.tamis.system.compatibility.Stage.Request;
import dev.tamis.testing.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** A database as one format stored it, with the answers that the version which wrote it gave. */
record Fixture(int format, Kind kind) {
    private static final Path ROOT = Path.of("src/test/resources/formats");

    enum Kind {
        SQLITE("data/tamis.db", "sqlite.json"),
        POSTGRESQL("postgresql.sql", "postgresql.json");

        private final String data;
        private final String transcript;

        Kind(String data, String transcript) {
            this.data = data;
            this.transcript = transcript;
        }
    }

    record Exchange(Request request, Answer answer) {}

    /** The exchanges in order, and then the first thing of each kind that the broker went on to send. */
    record Transcript(List<Exchange> exchanges, Map<String, String> sent) {}

    static List<Fixture> all() throws IOException {
        try (Stream<Path> folders = Files.list(ROOT)) {
            return folders.map(folder -> Integer.parseInt(folder.getFileName().toString()))
                    .sorted()
                    .flatMap(format -> Stream.of(Kind.values()).map(kind -> new Fixture(format, kind)))
                    .toList();
        }
    }

    /** Returns a copy of the database, for a broker to open and change. */
    Dialect restore(Path scratch) throws IOException, SQLException {
        if (kind == Kind.SQLITE) {
            return Dialect.sqlite(Files.copy(file(kind.data), scratch.resolve("tamis.db")));
        }
        Dialect copy = Dialect.postgresql(Postgres.shared().newDatabase(newName()));
        try (Connection connection = copy.source().getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(Files.readString(file(kind.data)));
        }
        return copy;
    }

    Transcript transcript() throws IOException {
        return Stage.JSON.readValue(file(kind.transcript).toFile(), Transcript.class);
    }

    /** Refuses to replace a fixture that exists. */
    void write(Path scratch) throws IOException, SQLException {
        List<Request> questions;
        Files.createDirectories(file(kind.data).getParent());
        if (kind == Kind.SQLITE) {
            Path original = scratch.resolve("original.db");
            questions = Story.tell(Dialect.sqlite(original), scratch);
            Files.copy(original, file(kind.data));
        } else {
            String name = newName();
            questions = Story.tell(Dialect.postgresql(Postgres.shared().newDatabase(name)), scratch);
            // Without its comments and psql's own commands, any client can run a dump.
            String dump = Postgres.shared()
                    .run("pg_dump", "--inserts", "--no-owner", name)
                    .replaceAll("(?m)^(--.*|\\\\(un)?restrict .*|)\n", "");
            Files.writeString(Files.createFile(file(kind.data)), dump);
        }
        try (Stage stage = new Stage(restore(scratch), scratch, Stage.NOW)) {
            List<String> lines = new ArrayList<>();
            for (Request question : questions) {
                lines.add(Stage.JSON.writeValueAsString(new Exchange(question, stage.ask(question))));
            }
            String sent = Stage.JSON.writeValueAsString(new Outbox(stage.broker).firsts());
            Files.writeString(
                    file(kind.transcript),
                    "{\"exchanges\":[\n" + String.join(",\n", lines) + "\n],\n\"sent\":" + sent + "}\n");
        }
    }

    private Path file(String name) {
        return ROOT.resolve(format + "/" + name);
    }

    private static String newName() {
        return "fixture_" + UUID.randomUUID().toString().replace("-", "");
    }
}
