package dev.tamis.connectors.outbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.broker.HttpUrl;
import dev.tamis.connectors.outbound.Proxies.Proxy;
import dev.tamis.testing.Certificate;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ServerSocketFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every name leads to this test's own servers, on loopback, or nowhere. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class OutboundTest {
    private static final Targets ALLOWED = new Targets(List.of(
            "a.test",
            "my_app.test",
            "bücher.test",
            "secure.test",
            "my_app.wild.test",
            "a.my_app.wild.test",
            "far.test"));

    private final Map<String, String> environment = new ConcurrentHashMap<>();
    private final Wire plain = new Wire(ServerSocketFactory.getDefault());
    private final Wire proxy = new Wire(ServerSocketFactory.getDefault());
    private final Wire secure = new Wire(Certificate.installed().trust().getServerSocketFactory());
    private final Outbound outbound = new Outbound(
            new Gate(ALLOWED, OutboundTest::resolve, new Proxies(environment, new Properties())),
            Duration.ofMinutes(1));

    OutboundTest() throws IOException {
        proxy.tunnel = secure;
    }

    @BeforeEach
    void forget() {
        environment.clear();
        List.of(plain, proxy, secure).forEach(wire -> wire.heads.clear());
    }

    @AfterAll
    void stop() throws IOException {
        outbound.close();
        plain.close();
        proxy.close();
        secure.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            A.test      ; /café?q=a|b c#top  ; a.test             ; /caf%C3%A9?q=a%7Cb%20c
            my_app.test ; ?a[]={x}^&b=100%   ; my_app.test        ; /?a[]=%7Bx%7D%5E&b=100%25
            Bücher.test ; /[😀]/%2F          ; xn--bcher-kva.test ; /%5B%F0%9F%98%80%5D/%2F
            """)
    void requestsAUrlAsABrowserWould(String host, String rest, String sentHost, String sentTarget) {
        assertThat(get("http://" + host + ":" + plain.port() + rest)).isEqualTo("ok");

        assertThat(plain.firstLines()).containsExactly("GET " + sentTarget);
        assertThat(plain.heads.get(0)).containsIgnoringCase("host: " + sentHost + ":" + plain.port());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            ftp://a.test/           ; must start with
            http://ann@a.test/      ; user or a password
            http://a.test\\\\b.test/ ; no valid host
            http://a..test/         ; no valid host
            http://[1.2]/           ; no valid host
            http://a.test:65536/    ; no valid host and port
            http://a.test/a\\tb     ; control character
            http://faß.test/        ; xn--
            """)
    void refusesWhatIsNoUrl(String url, String cause) {
        assertThatThrownBy(() -> HttpUrl.check("it", url.translateEscapes())).hasMessageContaining(cause);
    }

    @Test
    void checksTheCertificateOfAHostWithAnUnderscore() {
        assertThat(get("https://my_app.wild.test:" + secure.port())).isEqualTo("ok");
        for (String host : List.of("my_app.test", "a.my_app.wild.test", "a.test")) {
            assertThat(get("https://" + host + ":" + secure.port())).startsWith("TLS failed");
        }
        assertThat(secure.heads).hasSize(1);
    }

    @Test
    void readsLongHeadersAndWaitsPastInterimAnswers() throws IOException {
        String interim = "HTTP/1.1 102 Processing\r\n\r\n".repeat(2) + "HTTP/1.1 103 Early Hints\r\nLink: <a>\r\n\r\n";
        plain.answers.put(
                "/slow", interim + Wire.OK.replace("OK\r\n", "OK\r\nPolicy: " + "a".repeat(100_000) + "\r\n"));
        HttpUrl url = HttpUrl.parse("it", "http://a.test:" + plain.port() + "/slow");

        assertThat(get(url.toString())).isEqualTo("ok");
        assertThat(outbound.post(url, Map.of(), new byte[0]).join().status()).isEqualTo(200);
        try (Download download = outbound.open(HttpMethod.GET, url, Map.of(), new byte[0])) {
            assertThat(download).hasContent("ok");
        }
    }

    @Test
    void aGetFollowsRedirectsThatAreVettedAndNoLessSecure() {
        String home = "http://a.test:" + plain.port();
        plain.answers.put("/old", redirect("é |"));
        plain.answers.put("/loop", redirect("/loop"));
        plain.answers.put("/out", redirect(home.replace("a.test", "barred.test") + "/inside"));
        plain.answers.put("/mail", redirect("mailto:ann@a.test"));
        secure.answers.put("/down", redirect(home + "/inside"));

        assertThat(get(home + "/old")).isEqualTo("ok");
        assertThat(get(home + "/loop")).isEqualTo("more than 5 redirects");
        assertThat(get(home + "/out")).contains("barred.test", "--allow-target");
        assertThat(get(home + "/mail")).contains("must start with");
        assertThat(get("https://secure.test:" + secure.port() + "/down")).isEqualTo("a redirect from https to http");
        assertThat(plain.firstLines()).contains("GET /%C3%A9%20%7C").doesNotContain("GET /inside");
    }

    @Test
    void goesThroughAProxyOnlyToTargetsThatPassVetting() {
        environment.put("http_proxy", "http://ann:a%40b@proxy.test:" + proxy.port());
        environment.put("HTTPS_PROXY", "ann:a%40b@proxy.test:" + proxy.port());
        environment.put("NO_PROXY", "my_app.test");
        String port = ":" + plain.port();

        assertThat(get("http://a.test" + port + "/é")).isEqualTo("ok");
        assertThat(get("http://far.test" + port)).isEqualTo("ok");
        assertThat(get("https://secure.test:" + secure.port() + "/in")).isEqualTo("ok");
        assertThat(get("http://my_app.test" + port + "/direct")).isEqualTo("ok");
        assertThat(get("http://barred.test" + port)).contains("--allow-target");
        assertThat(get("http://unknown.test" + port)).isEqualTo("no address was found for unknown.test");

        assertThat(proxy.firstLines())
                .containsExactly(
                        "GET http://a.test" + port + "/%C3%A9",
                        "GET http://far.test" + port + "/",
                        "CONNECT secure.test:" + secure.port());
        assertThat(proxy.heads).allMatch(head -> head.contains("Basic YW5uOmFAYg=="));
        assertThat(secure.heads)
                .singleElement()
                .asString()
                .startsWith("GET /in ")
                .doesNotContain("Basic");
        assertThat(plain.firstLines()).containsExactly("GET /direct");
        assertThat(get("https://a.test:" + secure.port())).startsWith("TLS failed");

        environment.put("http_proxy", "unknown.test");
        assertThat(get("http://a.test" + port)).as("a loopback target").isEqualTo("ok");
        assertThat(get("http://far.test" + port)).contains("the broker's proxy");

        environment.put("http_proxy", "socks5://ann:secret@proxy.test:" + proxy.port());
        assertThat(get("http://a.test" + port)).contains("HTTP_PROXY").doesNotContain("secret");
    }

    /** Only settings are read here, and nothing is requested. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            *                    ; http://a.test          ; false
            b.test, .A.test      ; http://a.test          ; false
            a.test               ; http://www.a.test.     ; false
            a.test               ; http://aa.test         ; true
            a.test:81            ; http://a.test:81       ; false
            a.test:81            ; http://a.test          ; true
            127.0.0.0/8          ; http://127.0.0.2       ; false
            0.2                  ; http://127.0.0.2       ; true
            ::1                  ; http://[::1]:81        ; false
            ''                   ; http://a.test          ; true
            """)
    void noProxyExemptsDomainsAndBlocks(String list, String url, boolean proxied) {
        Proxies proxies = new Proxies(Map.of("HTTP_PROXY", "proxy.test", "no_proxy", list), new Properties());

        assertThat(proxies.of(HttpUrl.parse("it", url)).isPresent()).isEqualTo(proxied);
    }

    @Test
    void javasPropertiesComeBeforeTheEnvironment() {
        Properties properties = new Properties();
        properties.putAll(
                Map.of("https.proxyHost", "java.test", "https.proxyPort", "3128", "http.nonProxyHosts", "x|*.a.test"));
        Proxies proxies = new Proxies(Map.of("HTTPS_PROXY", "proxy.test"), properties);

        assertThat(proxies.of(HttpUrl.parse("it", "https://a.test"))).hasValue(new Proxy("java.test", 3128, null, ""));
        assertThat(proxies.of(HttpUrl.parse("it", "https://www.a.test"))).isEmpty();
        assertThat(proxies.of(HttpUrl.parse("it", "http://a.test"))).isEmpty();
    }

    /** Returns the body, or why there is none. */
    private String get(String url) {
        return outbound.get(HttpUrl.parse("it", url), any -> Map.of(), 1_000)
                .handle((answer, failure) ->
                        failure == null ? answer.body().toString() : FailureMessages.describe(failure))
                .join();
    }

    private static String redirect(String location) {
        return "HTTP/1.1 302 Found\r\nContent-Length: 0\r\nLocation: " + location + "\r\n\r\n";
    }

    private static List<InetAddress> resolve(String host) throws UnknownHostException {
        if (host.equals("far.test") || host.equals("unknown.test")) {
            throw new UnknownHostException(host);
        }
        return List.of(InetAddress.getLoopbackAddress());
    }
}
