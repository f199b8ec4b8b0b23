package dev.tamis.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** A kill leaves the system's cache intact, so it says nothing of a power cut. The order of system calls does. */
@EnabledIfSystemProperty(
        named = "tamis.strace",
        matches = "true",
        disabledReason = "it needs strace, and the right to trace")
class SyncTest {
    private static final int ROUNDS = 20;

    private static final List<List<String>> WRITES = List.of(
            List.of("PUT /v1/subscribers/ann", "{}"),
            List.of("PUT /v1/subscribers/ann/subscriptions/all", "{\"filter\":\"TRUE\"}"),
            List.of("POST /v1/subscriptions", "{\"subscriber\":\"ann\",\"id\":\"i\",\"filter\":\"a = 1\"}"),
            List.of("PATCH /v1/subscribers/ann/context", "{\"a\":1}"),
            List.of("POST /v1/messages", "{\"a\":1}"),
            List.of("POST /v1/subscribers/ann/ack", "{\"cursor\":\"ROUND\"}"),
            List.of("DELETE /v1/subscribers/ann/subscriptions/all", ""),
            List.of("DELETE /v1/subscribers/ann", ""));

    @Test
    void theWalIsWrittenAndSyncedBetweenEachRequestAndItsAnswer(@TempDir Path folder) throws IOException {
        Path trace = folder.resolve("trace");
        try (Victim broker = new Victim(folder.resolve("data"), 128)
                .under(
                        "strace",
                        "--seccomp-bpf",
                        "-fy",
                        "-o",
                        trace.toString(),
                        "-etrace=read,write,writev,pwrite64,fsync,fdatasync")
                .start()) {
            for (int round = 1; round <= ROUNDS; round++) {
                for (List<String> write : WRITES) {
                    broker.call(write.get(0), write.get(1).replace("ROUND", Integer.toString(round)));
                }
            }
            broker.process().children().forEach(ProcessHandle::destroy);
            broker.process().onExit().join();
        }

        int answers = 0;
        boolean written = false;
        boolean synced = false;
        Set<String> syncing = new HashSet<>();
        for (String line : Files.readAllLines(trace)) {
            String thread = line.substring(0, line.indexOf(' '));
            if (line.matches(".*\"(PUT|POST|PATCH|DELETE) /v1/.*")) {
                written = false;
            } else if (line.matches(".*pwrite64\\(\\d+<.*-wal>.*")) {
                written = true;
                synced = false;
            } else if (line.matches(".*\"HTTP/1.1 2.*")) {
                assertThat(written && synced).as(line).isTrue();
                answers++;
            } else if (line.matches(".*sync\\(\\d+<.*-wal>.*")) {
                syncing.add(thread);
            }
            // A call that another thread's interrupts has its result on a later line.
            if (line.endsWith("= 0") && syncing.remove(thread)) {
                synced = true;
            }
        }
        assertThat(answers).isEqualTo(ROUNDS * WRITES.size());
    }
}
