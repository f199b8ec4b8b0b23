package dev.tamis.system.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import com.sun.net.httpserver.HttpServer;
import dev.tamis.testing.Children;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/**
 * One broker with a small heap gets every row. Unchecked, each would exhaust that heap, which ends the process, or take
 * far longer than a request may.
 */
class HostileInputTest {
    private static final int HEAP_MEGABYTES = 128;
    private static final String PUBLISH = "POST /v1/messages";
    private static final String SUBSCRIBE = "PUT /v1/subscribers/eve/subscriptions/s";
    private static final String IMPORT = "POST /v1/subscriptions";
    private static final String CONTEXT = "PATCH /v1/subscribers/eve/context";
    private static final String SOAP = "POST /soap/eventing-2011";
    private static final int DEEP = 100_000;

    private static final String LAUGHS = IntStream.range(1, 10)
            .mapToObj(n -> "<!ENTITY e" + n + " '" + ("&e" + (n - 1) + ";").repeat(10) + "'>")
            .collect(joining(
                    "", "<!DOCTYPE rss [<!ENTITY e0 'ha'>", "]><rss><channel><title>&e9;</title></channel></rss>"));
    private static final String WIDE_ENTITY =
            "<!DOCTYPE r [<!ENTITY e '" + "a".repeat(50_000) + "'>]><r>" + "&e;".repeat(50_000) + "</r>";
    private static final String DEEP_XML = "<a>".repeat(DEEP) + "</a>".repeat(DEEP);
    private static final String DEEP_JSON = "{\"a\":".repeat(DEEP) + "1" + "}".repeat(DEEP);
    private static final String HUGE = "1e999999999";
    private static final String LONG_TEXT = "{\"t\":\"" + "a".repeat(200_000) + "b\"}";

    @TempDir
    static Path folder;

    private static Victim broker;

    @BeforeAll
    static void start() throws IOException {
        broker = new Victim(folder.resolve("data"), HEAP_MEGABYTES, "--allow-target", "127.0.0.1/32").start();
        broker.call("PUT /v1/subscribers/eve/subscriptions/standing", condition("filter", "a = 5"));
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @TestFactory
    Stream<DynamicTest> isRefusedOrHarmless() throws IOException {
        // These two wait beside the others.
        FutureTask<String> slowHead = trickle("GET /healthz HTTP/1.1\r\nX: ");
        FutureTask<String> slowBody = trickle(PUBLISH + " HTTP/1.1\r\nHost: h\r\nAuthorization: Bearer " + Victim.TOKEN
                + "\r\nContent-Length: 9999\r\n\r\n");
        return Stream.of(
                        bombs(),
                        nesting(),
                        numbersAndKeys(),
                        runaways(),
                        List.of(
                                row(
                                        "slow headers",
                                        () -> assertThat(slowHead.get()).isEmpty()),
                                row(
                                        "a slow body",
                                        () -> assertThat(slowBody.get()).contains(" 400 ", "too slowly"))))
                .flatMap(List::stream);
    }

    private static List<DynamicTest> bombs() throws IOException {
        byte[] string = gzipBomb("{\"filter\":\"", 'a');
        byte[] blanks = gzipBomb("", ' ');
        return List.of(
                request("nested entities", PUBLISH, LAUGHS, 413, "entit"),
                request("one wide entity", PUBLISH, WIDE_ENTITY, 413, "entit"),
                request("entities in a schema", "POST /v1/schema", LAUGHS, 413, ""),
                request("entities in SOAP", SOAP, LAUGHS, 400, "Fault"),
                request("entities in OPML", "POST /v1/feeds", LAUGHS, 413, ""),
                feed("entities in a feed", LAUGHS.getBytes(UTF_8), "\"items\":0"),
                request("gzip as a message", PUBLISH, string, 400, ""),
                request("gzip as a subscription", SUBSCRIBE, string, 413, "unpacks to at most"),
                request("gzip of one string as an import", IMPORT, string, 413, ""),
                request("gzip of blanks as an import", IMPORT, blanks, 413, "limit"),
                feed("gzip as a feed", string, "larger than"),
                row("gzip as a file", () -> assertThat(match(string)).contains("give Java more")),
                request("a body of half the heap", PUBLISH, new byte[60 << 20], 413, "-Xmx"),
                request(
                        "millions of values",
                        PUBLISH,
                        "{\"a\":[" + "0,".repeat(2_000_000) + "5]}",
                        201,
                        "\"matches\":1"));
    }

    private static List<DynamicTest> nesting() {
        String brackets = "(".repeat(DEEP) + "a" + ")".repeat(DEEP);
        return List.of(
                request("deep XML", PUBLISH, DEEP_XML, 413, "limit"),
                request("deep JSON", PUBLISH, DEEP_JSON, 413, "limit"),
                request("a deep context", CONTEXT, DEEP_JSON, 413, ""),
                request("a deep message to explain", "POST /v1/explain", "{\"message\":" + DEEP_JSON + "}", 400, ""),
                request("a deep subscriber", "PUT /v1/subscribers/eve", "{\"quotas\":" + DEEP_JSON + "}", 400, ""),
                request("a deep schema", "POST /v1/schema", DEEP_XML, 413, ""),
                request("deep SOAP", SOAP, DEEP_XML, 413, "Fault"),
                request("deep OPML", "POST /v1/feeds", "<opml><body>" + DEEP_XML + "</body></opml>", 413, ""),
                request("a deep pattern", SUBSCRIBE, "{\"pattern\":" + DEEP_JSON + "}", 413, "limit"),
                request("a deep filter", SUBSCRIBE, condition("filter", brackets), 400, "limit"),
                request("a deep XPath", SUBSCRIBE, condition("xpath", brackets), 400, "limit"),
                request("a deep XQuery", SUBSCRIBE, condition("xquery", brackets), 400, "limit"));
    }

    private static List<DynamicTest> numbersAndKeys() {
        String number = "{\"n\":" + HUGE + ",\"m\":1e-999999999}";
        String keys = colliding(16).map(key -> "\"" + key + "\":1").collect(joining(",", "{", "}"));
        String elements = colliding(16).map(key -> "<" + key + "/>").collect(joining("", "<r>", "</r>"));
        String texts = colliding(14).collect(joining("','", "t IN ('", "')"));
        return List.of(
                evaluation("a huge number, compared", "filter", "n > 1 AND m < 1", number, "\"matches\":1"),
                evaluation(
                        "a huge number, added",
                        "filter",
                        "n + m = 1 OR n % 7 = 9 OR 1 / n = 2",
                        number,
                        "\"matches\":0"),
                evaluation(
                        "a huge number in XPath",
                        "xpath",
                        "xs:decimal(/n) + 1 = 0",
                        "<n>" + HUGE + "</n>",
                        "\"matches\":0"),
                request("a huge number in a filter", SUBSCRIBE, condition("filter", "n < " + HUGE + " + 1"), 201, ""),
                request("a huge number in a context", CONTEXT, number, 413, ""),
                request("a huge quota", "PUT /v1/subscribers/eve", "{\"quotas\":{\"work\":" + HUGE + "}}", 400, ""),
                request("a million digits", PUBLISH, "{\"n\":" + "9".repeat(1_000_000) + "}", 413, "limit"),
                evaluation("colliding keys", "filter", "a = 1", keys, "\"matches\":0"),
                evaluation("colliding elements", "xpath", "//a", elements, "\"matches\":0"),
                evaluation("colliding elements in Saxon", "xquery", "/r/*[last()]/name()", elements, "one hash code"),
                evaluation("colliding texts", "filter", texts, "{\"t\":\"" + "BB".repeat(14) + "\"}", "\"matches\":1"),
                request("colliding keys in a context", CONTEXT, keys, 413, "one hash code"));
    }

    private static List<DynamicTest> runaways() {
        String run = "a".repeat(100_000);
        String squares = "fold-left(1 to 60, 99 + count(/r/x), function($n, $i) { $n * $n }) = 0";
        return List.of(
                evaluation("LIKE, a long part", "filter", "t LIKE '%" + run + "b%'", LONG_TEXT, "\"matches\":1"),
                evaluation("LIKE, backtracking", "filter", "t LIKE '%" + run + "_b'", LONG_TEXT, "budget of 100 steps"),
                evaluation(
                        "CONTAINS",
                        "filter",
                        "t CONTAINS '" + "a ".repeat(100_000) + "b'",
                        "{\"t\":\"b " + "a ".repeat(400_000) + "b\"}",
                        "\"matches\":1"),
                evaluation("MATCHES, nested repeats", "filter", "t MATCHES '^(a+)+$'", LONG_TEXT, "\"matches\":0"),
                evaluation(
                        "MATCHES, a large program",
                        "filter",
                        "t MATCHES '" + "[ab]{1000}".repeat(100) + "[c-z]'",
                        LONG_TEXT,
                        "time for MATCHES"),
                request(
                        "MATCHES, repeats of repeats",
                        SUBSCRIBE,
                        condition("filter", "t MATCHES '((a{999}){999}){999}'"),
                        400,
                        ""),
                evaluation("XPath, squaring", "xpath", squares, "<r/>", "over its budget"),
                evaluation(
                        "XQuery, doubling",
                        "xquery",
                        "fold-left(1 to 60, name(/*), function($s, $i) { $s || $s })",
                        "<r/>",
                        "memory"),
                evaluation(
                        "XQuery, recursion",
                        "xquery",
                        "declare function local:f($n) { 1 + local:f($n) }; local:f(/)",
                        "<r/>",
                        "stack"));
    }

    private static DynamicTest row(String name, Executable attack) {
        return DynamicTest.dynamicTest(name, () -> {
            if (!broker.process().isAlive()) {
                broker.start();
            }
            try {
                attack.execute();
            } finally {
                assertThat(broker.log()).doesNotContain("OutOfMemoryError", "StackOverflowError");
            }
            broker.call(PUBLISH, "{}");
        });
    }

    private static DynamicTest request(String name, String route, String body, int status, String cause) {
        return request(name, route, body.getBytes(UTF_8), status, cause);
    }

    private static DynamicTest request(String name, String route, byte[] body, int status, String cause) {
        return row(name, () -> {
            HttpResponse<String> answer =
                    broker.send(route, body, BodyHandlers.ofString(), "Content-Type", "application/soap+xml");
            assertThat(answer.statusCode()).as("%.300s", answer.body()).isEqualTo(status);
            assertThat(answer.body()).contains(cause);
        });
    }

    /** Subscribes and publishes. The outcome is in the answer, or else in the subscription's status. */
    private static DynamicTest evaluation(String name, String language, String text, String message, String outcome) {
        return row(name, () -> {
            broker.call(SUBSCRIBE, condition(language, text));
            try {
                String answer = broker.call(PUBLISH, message).toString();
                assertThat(answer
                                + broker.call(SUBSCRIBE.replace("PUT", "GET"), "")
                                        .path("status"))
                        .contains(outcome);
            } finally {
                broker.call(SUBSCRIBE.replace("PUT", "DELETE"), "");
            }
        });
    }

    private static DynamicTest feed(String name, byte[] document, String outcome) {
        return row(name, () -> {
            HttpServer site = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
            site.createContext("/", exchange -> {
                exchange.sendResponseHeaders(200, document.length);
                exchange.getResponseBody().write(document);
                exchange.close();
            });
            site.start();
            try {
                broker.call(
                        "PUT /v1/feeds/f",
                        "{\"url\":\"http://127.0.0.1:" + site.getAddress().getPort() + "/\"}");
                String status;
                do {
                    Thread.sleep(50);
                    status = broker.call("GET /v1/feeds/f", "").get("status").toString();
                } while (status.contains("\"new\""));
                assertThat(status).contains(outcome);
                broker.call("DELETE /v1/feeds/f", "");
            } finally {
                site.stop(0);
            }
        });
    }

    /** Returns what {@code tamis match} says of a file, under the same heap. */
    private static String match(byte[] content) throws IOException {
        Path file = Files.write(folder.resolve("messages.gz"), content);
        Process process = new ProcessBuilder(Children.java(
                        "-Xmx" + HEAP_MEGABYTES + "m",
                        "dev.tamis.cli.Tamis",
                        "match",
                        "--filter",
                        "a = 1",
                        file.toString()))
                .redirectErrorStream(true)
                .start();
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }

    /** Sends a beginning and then two bytes a second, for a minute. Gives what came back before the broker hung up. */
    private static FutureTask<String> trickle(String beginning) {
        FutureTask<String> answer = new FutureTask<>(() -> {
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), broker.port())) {
                socket.setSoTimeout(500);
                socket.getOutputStream().write(beginning.getBytes(UTF_8));
                for (int sent = 0; sent < 120; sent++) {
                    try {
                        byte[] bytes = new byte[1_000];
                        return new String(
                                bytes, 0, Math.max(0, socket.getInputStream().read(bytes)), UTF_8);
                    } catch (SocketTimeoutException stillOpen) {
                        socket.getOutputStream().write('x');
                    }
                }
                return "it still waits";
            } catch (SocketException reset) {
                return "";
            }
        });
        new Thread(answer).start();
        return answer;
    }

    private static String condition(String language, String text) {
        return "{\"" + language + "\":" + TextNode.valueOf(text) + "}";
    }

    /** Returns 2^n names with one {@link String#hashCode}. */
    private static Stream<String> colliding(int n) {
        return IntStream.range(0, 1 << n)
                .mapToObj(bits -> IntStream.range(0, n)
                        .mapToObj(bit -> (bits >> bit & 1) == 0 ? "Aa" : "BB")
                        .collect(joining()));
    }

    /** Returns about 4 MB that unpack to 4 GiB. Gzip data may be joined, so only one piece is packed. */
    private static byte[] gzipBomb(String beginning, char filler) throws IOException {
        ByteArrayOutputStream bomb = new ByteArrayOutputStream();
        bomb.write(gzip(beginning));
        byte[] piece = gzip(String.valueOf(filler).repeat(1 << 20));
        for (int i = 0; i < 4_096; i++) {
            bomb.write(piece);
        }
        return bomb.toByteArray();
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(text.getBytes(UTF_8));
        }
        return packed.toByteArray();
    }
}
