package dev.tamis.system.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.tamis.rmi.RemoteBroker;
import dev.tamis.testing.Children;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.rmi.registry.LocateRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Many readers of messages of 20 MB, in a heap of 256 MB. Running out of memory would end the broker's process. */
@Timeout(600)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LargeReadsTest {
    /** Of each of eight kinds. */
    private static final int READERS = Integer.getInteger("tamis.readers", 2);

    private static final int MESSAGES = 3;
    private static final int LINES = 200_000;
    /** The mark is counted. The rest needs escaping, and makes a string of it take two bytes a character. */
    private static final String LINE = "~" + "x".repeat(92) + ">€😀";

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final BlockingQueue<Integer> delivered = new LinkedBlockingQueue<>();
    private HttpServer receiver;
    private Victim broker;
    private int rmiPort;

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", exchange -> {
            delivered.add(marks(exchange.getRequestBody(), Integer.MAX_VALUE));
            exchange.sendResponseHeaders(202, -1);
            exchange.close();
        });
        receiver.start();
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            rmiPort = free.getLocalPort();
        }
        String[] options = {"--rmi-port", Integer.toString(rmiPort), "--allow-target", "127.0.0.1"};
        broker = new Victim(folder.resolve("data"), 256, options).start();
        broker.call("PUT /v1/subscribers/ann/subscriptions/all", "{\"filter\":\"TRUE\"}");
        for (int id = 1; id <= MESSAGES; id++) {
            publish(id % 2 == 0, "");
        }
    }

    @AfterAll
    void stop() {
        broker.close();
        receiver.stop(0);
        threads.shutdownNow();
    }

    @Test
    void everyKindOfReaderGetsItsWholeMessage() throws Exception {
        RemoteBroker remote =
                (RemoteBroker) LocateRegistry.getRegistry("127.0.0.1", rmiPort).lookup(RemoteBroker.NAME);
        List<Callable<Integer>> readers = new ArrayList<>();
        for (int n = 0; n < READERS; n++) {
            int after = n % MESSAGES;
            String ann = "GET /v1/subscribers/ann/";
            readers.addAll(List.of(
                    () -> read(ann + "notifications?after=" + after, ""),
                    () -> read(ann + "stream?after=" + after, ""),
                    () -> read(ann + "feed.atom?before=" + (after + 2), ""),
                    () -> read(ann + "relay/stream?after=" + after, ""),
                    () -> read("GET /v1/messages/" + (after + 1), ""),
                    () -> read("GET /v1/messages?after=" + after, ""),
                    () -> read("POST /v1/preview?after=" + after, "{\"filter\":\"TRUE\"}"),
                    () -> (int) remote.pull(Victim.TOKEN, "ann", Integer.toString(after), 9)
                            .notifications()
                            .get(0)
                            .body()
                            .chars()
                            .filter(next -> next == '~')
                            .count()));
        }
        for (Future<Integer> reader : threads.invokeAll(readers)) {
            assertThat(reader.get()).isEqualTo(LINES);
        }
        awaitNothingHeld();
    }

    @Test
    void pagesThatNobodyReadsHoldUpOthersOnlyForAWhile() throws Exception {
        List<Socket> stalled = new ArrayList<>();
        for (int n = 0; n < 30; n++) {
            Socket socket = new Socket(InetAddress.getLoopbackAddress(), broker.port());
            stalled.add(socket);
            socket.getOutputStream()
                    .write(
                            "GET /v1/subscribers/ann/notifications?after=%d HTTP/1.1\r\nHost: h\r\nAuthorization: Bearer %s\r\n\r\n"
                                    .formatted(n % 2, Victim.TOKEN)
                                    .getBytes(UTF_8));
        }
        for (Socket socket : stalled) {
            assertThat(socket.getInputStream().read()).isEqualTo('H');
        }
        assertThat(read("GET /v1/messages/3", "")).isEqualTo(LINES);
        for (Socket socket : stalled) {
            socket.close();
        }
        awaitNothingHeld();
    }

    @Test
    void everyKindOfDeliveryCarriesItsWholeMessage() throws Exception {
        String url = "http://127.0.0.1:" + receiver.getAddress().getPort() + "/";
        List<String> formats = List.of("notification", "cloudevents", "cloudevents-binary");
        for (String format : formats) {
            String path = "PUT /v1/subscribers/" + format;
            broker.call(path, "{\"webhook\":\"%s\",\"webhookFormat\":\"%s\"}".formatted(url, format));
            broker.call(
                    path + "/subscriptions/s", "{\"filter\":\"TRUE\",\"topics\":[\"push\"],\"delivery\":\"webhook\"}");
        }
        String subscribe = """
                <s:Envelope xmlns:s="http://www.w3.org/2003/05/soap-envelope" xmlns:a="http://www.w3.org/2005/08/addressing">
                <s:Body><Subscribe xmlns="http://docs.oasis-open.org/wsn/b-2">
                <ConsumerReference><a:Address>%s</a:Address></ConsumerReference>
                </Subscribe></s:Body></s:Envelope>""".formatted(url);
        assertThat(broker.send("POST /soap/notification", subscribe).statusCode())
                .isEqualTo(200);

        publish(true, "?topic=push");
        for (int n = 0; n <= formats.size(); n++) {
            assertThat(delivered.poll(2, TimeUnit.MINUTES)).as(broker::log).isEqualTo(LINES);
        }
    }

    private void publish(boolean asXml, String query) throws IOException {
        broker.call(
                "POST /v1/messages" + query,
                asXml
                        ? "<a>" + ("<b>" + LINE + "</b>").repeat(LINES) + "</a>"
                        : "{\"a\":[" + ("\"" + LINE + "\", ").repeat(LINES) + "0]}");
    }

    /** Returns the number of marks in the answer, or in a stream's first message. */
    private int read(String route, String body) throws IOException {
        HttpResponse<InputStream> answer =
                broker.send(route, body.getBytes(UTF_8), BodyHandlers.ofInputStream(), "Accept-Encoding", "gzip");
        assertThat(answer.statusCode()).as(route).isEqualTo(200);
        boolean packed = answer.headers().firstValue("Content-Encoding").isPresent();
        try (InputStream content = packed ? new GZIPInputStream(answer.body()) : answer.body()) {
            return marks(content, route.contains("stream") ? LINES : Integer.MAX_VALUE);
        }
    }

    private static int marks(InputStream content, int enough) throws IOException {
        byte[] bytes = new byte[64 << 10];
        int marks = 0;
        for (int count = 0; count >= 0 && marks < enough; ) {
            count = content.read(bytes);
            for (int i = 0; i < count; i++) {
                marks += bytes[i] == '~' ? 1 : 0;
            }
        }
        return Math.min(marks, enough);
    }

    private void awaitNothingHeld() {
        Children.await(() -> metrics().contains("tamis_readers_bytes 0.0"), this::metrics);
    }

    private String metrics() {
        try {
            return broker.send("GET /metrics", "").body();
        } catch (IOException e) {
            throw new AssertionError(broker.log(), e);
        }
    }
}
