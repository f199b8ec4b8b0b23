package dev.tamis.system.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** More requests and more readers than a broker can serve. Running out of memory would end its process. */
class PressureTest {
    private static final int STREAMS = Integer.getInteger("tamis.streams", 200);
    private static final int FLOOD_SECONDS = Integer.getInteger("tamis.flood", 2);
    private static final int MEGABYTE = 1_000_000;
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    /** However slow the machine, these are several times the bodies that the broker may hold. */
    private static final int FEWEST_BATCHES = 800;

    /** An idle broker, and an eighth of the heap each for bodies, matched batches, the queue, its commit and the cache. */
    private static final int MOST_MEGABYTES = 110;

    private static final int BATCH_MESSAGES = 2_000;
    private static final byte[] BATCH = "{\"n\":1,\"item\":\"a teapot\",\"price\":12.50}\n"
            .repeat(BATCH_MESSAGES)
            .getBytes(UTF_8);

    /** One reader in ten never reads, and is sent more than its socket and its share of the heap hold. */
    @Test
    void stalledStreamsFitInTheHeapAndTheOthersGetEverything(@TempDir Path folder) throws IOException {
        int heap = STREAMS < 1_000 ? 96 : 512;
        int stalledCount = Math.max(100, STREAMS / 10);
        List<Socket> stalled = new ArrayList<>();
        List<Socket> reading = new ArrayList<>();
        try (Victim broker = new Victim(folder.resolve("data"), heap).start()) {
            broker.call(
                    "POST /v1/subscriptions",
                    IntStream.range(0, STREAMS)
                            .mapToObj(n -> "{\"subscriber\":\"s%d\",\"id\":\"s\",\"filter\":\"%s\"}\n"
                                    .formatted(n, n < stalledCount ? "TRUE" : "n > 0"))
                            .collect(Collectors.joining()));
            for (int n = 0; n < STREAMS; n++) {
                (n < stalledCount ? stalled : reading).add(stream(broker, "s" + n));
            }
            System.out.printf("%d streams: heap %d MB%n", STREAMS, broker.liveHeap() / MEGABYTE);
            for (int large = 0; large < 3; large++) {
                broker.call("POST /v1/messages", "{\"text\":\"" + "x".repeat(2 * MEGABYTE) + "\"}");
            }
            broker.call("POST /v1/messages", "{\"n\":1}\n{\"n\":2}\n{\"n\":3}");
            for (Socket socket : reading) {
                assertThat(readThrough(socket, "{\"n\":3}")).containsSubsequence("{\"n\":1}", "{\"n\":2}");
            }
            System.out.printf("%d of them stalled: heap %d MB%n", stalledCount, broker.liveHeap() / MEGABYTE);
            assertThat(broker.log()).doesNotContain("Error", "ERROR");
        } finally {
            stalled.addAll(reading);
            for (Socket socket : stalled) {
                socket.close();
            }
        }
    }

    /** The sustainable rate is that of publishers who wait for their answers. The flood waits for nothing. */
    @Test
    void tenTimesTheLoadIsRefusedInFlatMemory(@TempDir Path folder) throws Exception {
        ExecutorService publishers = Executors.newCachedThreadPool();
        try (Victim broker = new Victim(folder.resolve("data"), 128).start()) {
            broker.call("PUT /v1/subscribers/ann/subscriptions/all", "{\"filter\":\"n > 0\"}");
            long sustained = Math.max(sustain(broker, publishers), sustain(broker, publishers));
            long before = stored(broker);

            List<Future<String>> answers = new ArrayList<>();
            List<Future<Long>> heaps = new ArrayList<>();
            long rate = 10 * sustained;
            long start = System.nanoTime();
            long batches = Math.max(FEWEST_BATCHES, rate * FLOOD_SECONDS);
            for (long sent = 1; sent <= batches; sent++) {
                TimeUnit.NANOSECONDS.sleep(start + TimeUnit.SECONDS.toNanos(sent) / rate - System.nanoTime());
                answers.add(publishers.submit(() -> publish(broker)));
                if (sent % (batches / 3) == 0) {
                    heaps.add(publishers.submit(() -> broker.liveHeap() / MEGABYTE));
                }
            }
            Map<String, Long> statuses = all(answers).stream().collect(groupingBy(status -> status, counting()));
            System.out.printf(
                    "%d batches a second sustained, %d offered, all answered in %d s: %s; heap in MB %s%n",
                    sustained, rate, TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start), statuses, all(heaps));

            assertThat(statuses).containsOnlyKeys("201", "503");
            assertThat(stored(broker) - before - 1).isEqualTo(statuses.get("201") * BATCH_MESSAGES);
            assertThat(all(heaps)).allMatch(megabytes -> megabytes < MOST_MEGABYTES);
            accepted(broker, BATCH);
        } finally {
            publishers.shutdownNow();
        }
    }

    /** Returns the batches that are accepted in a second. */
    private static long sustain(Victim broker, ExecutorService publishers) throws Exception {
        int seconds = Math.max(1, FLOOD_SECONDS / 6);
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
        Callable<Long> publisher = () -> {
            long batches = 0;
            for (; System.nanoTime() < end; batches++) {
                accepted(broker, BATCH);
            }
            return batches;
        };
        List<Long> accepted = all(publishers.invokeAll(Collections.nCopies(8, publisher)));
        return Math.max(1, accepted.stream().reduce(0L, Long::sum) / seconds);
    }

    /** Returns the status. */
    private static String publish(Victim broker) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), broker.port())) {
            socket.getOutputStream().write(head("POST /v1/messages", BATCH.length));
            socket.getOutputStream().write(BATCH);
            return readThrough(socket, "}\n").split(" ")[1];
        }
    }

    /** Returns the number of messages, after adding one. */
    private static long stored(Victim broker) throws IOException {
        return Victim.json(accepted(broker, "{}".getBytes(UTF_8))).get("id").asLong();
    }

    /** Tries again after a 503, as a publisher should: the log refuses until it has indexed what it took. */
    private static String accepted(Victim broker, byte[] body) throws IOException {
        long start = System.nanoTime();
        HttpResponse<String> answer = broker.send("POST /v1/messages", body, BodyHandlers.ofString());
        while (answer.statusCode() == 503 && System.nanoTime() - start < TIMEOUT.toNanos()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
            answer = broker.send("POST /v1/messages", body, BodyHandlers.ofString());
        }
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(201);
        return answer.body();
    }

    private static <T> List<T> all(List<Future<T>> futures) throws Exception {
        List<T> results = new ArrayList<>();
        for (Future<T> future : futures) {
            results.add(future.get());
        }
        return results;
    }

    private static Socket stream(Victim broker, String subscriber) throws IOException {
        Socket socket = new Socket();
        socket.setReceiveBufferSize(16 << 10);
        socket.setSoTimeout(120_000);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), broker.port()));
        socket.getOutputStream().write(head("GET /v1/subscribers/" + subscriber + "/stream", 0));
        assertThat(readThrough(socket, ":\n\n")).startsWith("HTTP/1.1 200");
        return socket;
    }

    private static byte[] head(String route, int length) {
        return "%s HTTP/1.1\r\nHost: h\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n"
                .formatted(route, Victim.TOKEN, length)
                .getBytes(UTF_8);
    }

    private static String readThrough(Socket socket, String end) throws IOException {
        StringBuilder text = new StringBuilder();
        byte[] bytes = new byte[16 << 10];
        while (text.indexOf(end, text.length() - bytes.length - end.length()) < 0) {
            int length = socket.getInputStream().read(bytes);
            assertThat(length).as("what came before the broker hung up").isPositive();
            text.append(new String(bytes, 0, length, UTF_8));
        }
        return text.toString();
    }
}
