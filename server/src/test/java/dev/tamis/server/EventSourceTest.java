package dev.tamis.server;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.tamis.broker.account.Tenancy;
import dev.tamis.engine.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Somebody's own page, of another origin, that reads an inbox with nothing but a read-only key. */
class EventSourceTest extends BrowserTest {
    private static final byte[] PAGE = """
            <!doctype html><link rel="icon" href="data:,"><p></p>
            <script>
              const inbox = new EventSource(location.hash.slice(1));
              const show = text => (document.querySelector("p").textContent = text);
              inbox.onopen = () => show("open");
              inbox.addEventListener("notification", event => show(JSON.parse(event.data).body.title));
            </script>""".getBytes(StandardCharsets.UTF_8);

    private final HttpServer site = site();

    @AutoClose
    private final AutoCloseable closer = () -> site.stop(0);

    @Override
    Served serve() {
        return new Served(folder, Tenancy.DEFAULT, 0, Settings.DEFAULT, Set.of(origin()));
    }

    @Test
    void aListedOriginReceivesNotifications() {
        served.subscribe("ann", "all", "TRUE");
        String key = served.call("POST /v1/subscribers/ann/keys").text("key");
        page.navigate(origin() + "/#" + served.url() + "/v1/subscribers/ann/stream?key=" + key);
        assertThat(page.locator("p")).hasText("open");
        served.publish("{`title`:`Tide tables`}").is(201);
        assertThat(page.locator("p")).hasText("Tide tables");
    }

    private String origin() {
        return "http://127.0.0.1:" + site.getAddress().getPort();
    }

    private static HttpServer site() {
        try {
            HttpServer site = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
            site.createContext("/", exchange -> {
                exchange.getResponseHeaders().set("Content-Type", "text/html");
                exchange.sendResponseHeaders(200, PAGE.length);
                exchange.getResponseBody().write(PAGE);
                exchange.close();
            });
            site.start();
            return site;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
