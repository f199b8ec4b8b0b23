package dev.tamis.system.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.broker.StartFailure;
import dev.tamis.broker.account.Tenancy;
import dev.tamis.broker.local.Broker;
import dev.tamis.broker.store.Dialect;
import dev.tamis.engine.Settings;
import dev.tamis.server.HttpFront;
import dev.tamis.server.Secrets;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damages copies of a real broker's files. Answers must then be the sound ones, until one tells of the damage. */
class DamageTest {
    private static final int ROUNDS = Integer.getInteger("tamis.damages", 6);
    private static final int PAGE_BYTES = 4_096;
    private static final String DATABASE = "tamis.db";
    private static final String WAL = "tamis.db-wal";
    private static final List<String> READS = List.of(
            "/v1/subscribers/ann/notifications?after=0&limit=1000",
            "/v1/subscribers/ann/subscriptions",
            "/v1/subscribers/ann",
            "/v1/messages?limit=1000",
            "/v1/messages/500");

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final List<String> SOUND = new ArrayList<>();

    private enum Outcome {
        START_REFUSED,
        READ_REFUSED,
        UNHARMED
    }

    @TempDir
    static Path folder;

    private static Path killed;
    private static Path stopped;

    @BeforeAll
    static void write() throws Exception {
        killed = folder.resolve("killed");
        try (Victim broker = new Victim(killed, 128).start()) {
            broker.call("PUT /v1/subscribers/ann", "{\"scope\":\"n < 987654\"}");
            broker.call("PUT /v1/subscribers/ann/subscriptions/cheap", "{\"filter\":\"n < 123456\"}");
            for (int n = 0; n < 10; n++) {
                broker.call(
                        "POST /v1/messages",
                        ("{\"n\":" + n + ",\"text\":\"" + "teapot ".repeat(50) + "\"}\n").repeat(100));
            }
            for (String path : READS) {
                SOUND.add(broker.send("GET " + path, "").body());
            }
        }
        assertThat(SOUND.get(0)).contains("\"cursor\":\"1000\"");
        stopped = copy(killed);
        assertThat(serve(stopped)).isEqualTo(Outcome.UNHARMED);
    }

    @Test
    void lostCommitsStopTheStart() throws Exception {
        assertThat(List.of(
                        damage(stopped, DATABASE, bytes -> new byte[0]),
                        damage(stopped, DATABASE, bytes -> Arrays.copyOf(bytes, bytes.length / 2)),
                        damage(stopped, DATABASE, bytes -> flip(bytes, 0)),
                        damage(killed, WAL, bytes -> new byte[0]),
                        damage(killed, WAL, bytes -> Arrays.copyOf(bytes, bytes.length - 1)),
                        damage(killed, WAL, bytes -> flip(bytes, bytes.length - 100_000))))
                .containsOnly(Outcome.START_REFUSED);
    }

    @Test
    void theOperatorMayGoOnWithWhatIsLeft() throws Exception {
        Path data = copy(killed);
        Files.delete(data.resolve(WAL));
        assertThat(serve(data)).isEqualTo(Outcome.START_REFUSED);
        Files.delete(data.resolve("tamis.db-commits"));
        open(data).close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"teapot", "123456", "987654"})
    void aChangedCharacterIsNoticed(String text) throws Exception {
        String changed = text.substring(1) + text.charAt(0);
        assertThat(damage(
                        stopped,
                        DATABASE,
                        bytes -> new String(bytes, ISO_8859_1)
                                .replace(text, changed)
                                .getBytes(ISO_8859_1)))
                .isNotEqualTo(Outcome.UNHARMED);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELETE FROM messages WHERE id = 400",
                "DELETE FROM entries WHERE id = 1000",
                "UPDATE entries SET match_list = x'0201' WHERE id = 400",
                "UPDATE entries SET message_id = 401 WHERE id = 400",
                "UPDATE entries SET checksum = NULL WHERE id = 400",
                "UPDATE messages SET checksum = NULL WHERE id = 400"
            })
    void aChangedRowIsNoticed(String statement) throws Exception {
        Path data = copy(stopped);
        try (Connection connection =
                        Dialect.sqlite(data.resolve(DATABASE)).source().getConnection();
                Statement sql = connection.createStatement()) {
            assertThat(sql.executeUpdate(statement)).isOne();
        }
        assertThat(serve(data)).isNotEqualTo(Outcome.UNHARMED);
    }

    @Test
    void randomDamageIsNeverServed() throws Exception {
        Random random = new Random(Long.getLong("tamis.seed", 1));
        Map<Outcome, Integer> outcomes = new TreeMap<>();
        for (int round = 0; round < ROUNDS; round++) {
            boolean inWal = random.nextInt(4) == 0;
            outcomes.merge(
                    damage(inWal ? killed : stopped, inWal ? WAL : DATABASE, bytes -> spoil(bytes, random)),
                    1,
                    Integer::sum);
        }
        System.out.println(outcomes);
    }

    private static byte[] spoil(byte[] bytes, Random random) {
        int at = random.nextInt(bytes.length);
        int page = at - at % PAGE_BYTES;
        return switch (random.nextInt(4)) {
            case 0 -> Arrays.copyOf(bytes, at);
            case 1 -> flip(bytes, at);
            case 2 -> flip(bytes, Math.min(bytes.length - 1, page + random.nextInt(16))); // In the page's header.
            default -> {
                Arrays.fill(bytes, page, Math.min(bytes.length, page + PAGE_BYTES), (byte) 0);
                yield bytes;
            }
        };
    }

    private static byte[] flip(byte[] bytes, int at) {
        bytes[at] ^= 1;
        return bytes;
    }

    private static Outcome damage(Path original, String file, UnaryOperator<byte[]> harm) throws Exception {
        Path data = copy(original);
        Files.write(data.resolve(file), harm.apply(Files.readAllBytes(data.resolve(file))));
        return serve(data);
    }

    private static Outcome serve(Path data) throws IOException, InterruptedException {
        try (Broker broker = open(data);
                HttpFront front = HttpFront.start(
                        broker,
                        new HttpFront.Options("127.0.0.1", 0, data, 1 << 20),
                        new Secrets(null, Secrets.GIVEN_TOKEN))) {
            for (int i = 0; i < READS.size(); i++) {
                HttpRequest request = HttpRequest.newBuilder(
                                URI.create("http://127.0.0.1:" + front.port() + READS.get(i)))
                        .header("Authorization", "Bearer " + Victim.TOKEN)
                        .build();
                HttpResponse<String> answer = CLIENT.send(request, BodyHandlers.ofString());
                if (answer.statusCode() == 503 && answer.body().contains("damaged")) {
                    return Outcome.READ_REFUSED;
                }
                assertThat(answer.body().equals(SOUND.get(i)))
                        .as("%s gives %.300s", READS.get(i), answer.body())
                        .isTrue();
            }
            return Outcome.UNHARMED;
        } catch (StartFailure e) {
            assertThat(e).hasMessageContaining("database");
            return Outcome.START_REFUSED;
        }
    }

    /** In this process, since a new one for each copy would take minutes. */
    private static Broker open(Path data) {
        return Broker.open(
                new Broker.Options(Dialect.sqlite(data.resolve(DATABASE)), Victim.TOKEN, Settings.DEFAULT),
                Tenancy.DEFAULT);
    }

    private static Path copy(Path data) throws IOException {
        Path copy = Files.createTempDirectory(folder, "copy");
        try (Stream<Path> files = Files.list(data)) {
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(file.getFileName()));
            }
        }
        return copy;
    }
}
