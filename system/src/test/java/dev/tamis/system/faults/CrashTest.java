package dev.tamis.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.testing.Children;
import dev.tamis.testing.Node;
import dev.tamis.testing.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills, a rival, a full disk and an outage, under traffic that the {@link Ledger} judges afterwards. */
class CrashTest {
    private static final int KILLS = Integer.getInteger("tamis.kills", 1);
    private static final long SEED = Long.getLong("tamis.seed", 1);
    private static final int HEAP_MEGABYTES = 128;
    private static final Duration PAUSE = Duration.ofMillis(5);
    private static final String LOOPBACK = "--allow-target=127.0.0.1";

    private final Random random = new Random(SEED);

    @Test
    void onSqlite(@TempDir Path folder) throws Exception {
        try (Victim broker = new Victim(folder.resolve("data"), HEAP_MEGABYTES, LOOPBACK).start();
                Clients clients = new Clients(broker, PAUSE).handingOver().start(SEED, 2, 2)) {
            Path sameData = Files.createSymbolicLink(folder.resolve("rival"), broker.data);
            try (Victim rival = new Victim(sameData, HEAP_MEGABYTES)) {
                assertThat(rival.launch().process().waitFor()).isEqualTo(1);
                assertThat(rival.log()).contains("another broker is using");
            }
            for (int kill = 0; kill < KILLS; kill++) {
                if (kill % 20 == 0) {
                    fillTheDisk(broker, clients);
                }
                killAndStart(broker, clients);
            }
            judge(clients);
        }
    }

    @Test
    void onPostgresql(@TempDir Path folder) throws Exception {
        Postgres server = Postgres.shared();
        try (Victim broker = new Victim(
                                folder.resolve("data"), HEAP_MEGABYTES, LOOPBACK, "--database", server.newSchema())
                        .start();
                Clients clients = new Clients(broker, PAUSE).handingOver().start(SEED, 2, 2)) {
            for (int kill = 0; kill < KILLS; kill++) {
                if (kill % 20 == 0) {
                    cutOff(server, broker, clients);
                }
                killAndStart(broker, clients);
            }
            judge(clients);
        }
    }

    /** One time in five it is killed again while it starts. */
    private void killAndStart(Victim broker, Clients clients) throws IOException, InterruptedException {
        clients.await(clients.accepted, 20 + random.nextInt(100));
        Thread.sleep(random.nextInt(50));
        broker.kill();
        if (random.nextInt(5) == 4) {
            Node starting = broker.launch();
            Thread.sleep(random.nextInt(4_000));
            assertThat(starting.process().isAlive()).as(starting.log()).isTrue();
            broker.kill();
        }
        broker.start();
    }

    /** With a limit on the size of files, a write breaks off somewhere in the WAL, as on a full disk. */
    private void fillTheDisk(Victim broker, Clients clients) throws IOException {
        clients.await(clients.accepted, 20);
        String pid = Long.toString(broker.process().pid());
        long limit = Math.min(1 << 20, Files.size(broker.data.resolve("tamis.db-wal"))) + random.nextInt(1 << 16);
        Victim.run("prlimit", "--pid", pid, "--fsize=" + limit + ":");
        clients.await(clients.refused, 20);
        assertThat(broker.log()).contains("A commit failed");
        broker.call("GET /v1/subscribers/all/notifications?after=0", "");
        Victim.run("prlimit", "--pid", pid, "--fsize=unlimited:");
    }

    private static void cutOff(Postgres server, Victim broker, Clients clients) throws IOException {
        clients.await(clients.accepted, 20);
        server.crash();
        try {
            assertThat(broker.send("GET /readyz", "").statusCode()).isEqualTo(503);
        } finally {
            server.start();
        }
        // On a slow machine the doubt about a commit can outlast the broker's timeout, and then it halts.
        long before = clients.accepted.get();
        Children.await(
                () -> clients.accepted.get() > before + 20 || !broker.process().isAlive(), broker::log);
        if (!broker.process().isAlive()) {
            assertThat(broker.log()).contains("has not told whether it made the last commit");
            broker.kill();
            broker.start();
        }
    }

    private static void judge(Clients clients) throws IOException, InterruptedException {
        clients.await(clients.accepted, 20);
        String account = clients.verify();
        clients.verifyKept();
        System.out.println(KILLS + " kills, seed " + SEED + ": " + account);
    }
}
