package dev.tamis.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.broker.log.Retention;
import dev.tamis.client.Client;
import dev.tamis.client.ClientException;
import dev.tamis.client.Event;
import dev.tamis.client.Listener;
import dev.tamis.client.Notification;
import dev.tamis.client.Publication;
import dev.tamis.client.Subscriber;
import dev.tamis.client.Subscription;
import dev.tamis.testing.Line;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The client library from outside its package. It is tested here because it may not depend on a broker. */
@Timeout(120)
class ClientTest {
    private static Hosted hosted;
    private static Client client;

    @BeforeAll
    static void start(@TempDir Path folder) {
        hosted = new Hosted(folder);
        client = hosted.client();
    }

    @AfterAll
    static void stop() {
        hosted.close();
    }

    @Test
    void aNotificationHasWhatWasPublishedAsItWasSpelled() throws InterruptedException {
        Subscriber zoe = client.subscriber("Zoë + 100%?");
        zoe.subscribe("a/b #1", Subscription.filter("price < 20").withTopics("a&b"));
        zoe.subscribe("cut", Subscription.filter("price < 20").withSelect("price"));
        String body = "{\"price\":12.50,\"note\":\"🙂 \\\"q\\\"\",\"n\":[1e400,{}]}";

        var receipt = client.publish(Publication.of(body)
                .withTopics("a&b")
                .withHeader("Place", " Zürich\r\n+ 5%")
                .withHeader("plain", "UTF-8''%41"));

        Notification heard = (Notification) zoe.listen().take();
        assertThat(receipt.ids()).containsExactly(heard.messageId());
        assertThat(receipt.matches()).hasValue(2);
        assertThat(heard.body()).hasValue(body);
        assertThat(heard.isReplayed()).isFalse();
        assertThat(heard.topics()).containsExactly("a&b");
        assertThat(heard.headers()).isEqualTo(Map.of("place", " Zürich\r\n+ 5%", "plain", "UTF-8''%41"));
        assertThat(heard.subscriptions()).containsExactlyInAnyOrder("a/b #1", "cut");
        assertThat(heard.results()).isEqualTo(Map.of("cut", "{\"price\":12.50}"));
        assertThat(zoe.unsubscribe("a/b #1")).isTrue();
        assertThat(zoe.unsubscribe("a/b #1")).isFalse();
    }

    @Test
    void xmlKeepsItsCharactersAsTextAndAsBytesAndCanBeReplayed() {
        String xml = "<?xml version='1.0' encoding='ISO-8859-1'?><a xmlns='urn:x'>é</a>";
        client.publish(Publication.of(xml));
        client.publish(Publication.of(xml.getBytes(StandardCharsets.ISO_8859_1)));
        Subscriber late = client.subscriber("late");

        late.subscribe(
                "e",
                Subscription.xpath("/x:a = 'é'")
                        .withNamespaces(Map.of("x", "urn:x"))
                        .withReplaySince(Instant.EPOCH));

        assertThat(bodies(late.listen())).containsExactly(xml, xml);
        assertThat(((Notification) late.listen().poll().orElseThrow()).isReplayed())
                .isTrue();
    }

    @Test
    void requestsGoThroughTheCallersHttpClient() throws IOException {
        try (Line proxy = new Line(hosted.port())) {
            InetSocketAddress address =
                    new InetSocketAddress("127.0.0.1", URI.create(proxy.url()).getPort());
            Client proxied = client.withHttpClient(
                    HttpClient.newBuilder().proxy(ProxySelector.of(address)).build());

            assertThat(proxied.publish(Publication.of("{}")).ids()).hasSize(1);
            assertThat(proxy.requestBytes()).isPositive();
        }
        // The JDK's own default asks for HTTP/2.
        assertThat(client.withHttpClient(HttpClient.newHttpClient())
                        .publish(Publication.of("{}"))
                        .ids())
                .hasSize(1);
    }

    @Test
    void aPublicationWhoseAnswerIsLostIsPublishedOnce() throws IOException {
        Subscriber ann = client.subscriber("once");
        ann.subscribe("all", Subscription.filter("EXISTS once"));
        List<ClientException> retried = new ArrayList<>();
        try (Line line = new Line(hosted.port())) {
            Client far = Client.of(URI.create(line.url()), Hosted.TOKEN).withRetryObserver(retried::add);
            Publication same = Publication.of("{\"once\":1}");
            line.loseNextAnswer();
            far.publish(same);
            far.publish(same);
        }
        Publication keyed = Publication.of("{\"once\":2}").withIdempotencyKey("k");

        assertThat(client.publish(keyed).ids()).isEqualTo(client.publish(keyed).ids());
        assertThat(retried).hasSize(1);
        assertThat(bodies(ann.listen())).containsExactly("{\"once\":1}", "{\"once\":1}", "{\"once\":2}");
    }

    @Test
    void aListenerResumesAfterAnOutageAndTheNextAfterWhatWasAcknowledged() throws Exception {
        client.subscriber("resume").subscribe("all", Subscription.filter("EXISTS step"));
        client.publish(Publication.of("{\"step\":1}"));
        try (Line line = new Line(hosted.port())) {
            Listener listener = Client.of(URI.create(line.url()), Hosted.TOKEN)
                    .withPatience(Duration.ZERO)
                    .withRetryObserver(failure -> line.mend())
                    .subscriber("resume")
                    .listen();
            assertThat(((Notification) listener.take()).body()).hasValue("{\"step\":1}");
            line.cut();
            client.publish(Publication.of("{\"step\":2}{\"step\":3}"));

            assertThat(((Notification) listener.take()).body()).hasValue("{\"step\":2}");
            listener.acknowledge();
        }
        assertThat(bodies(client.subscriber("resume").listen())).containsExactly("{\"step\":3}");
    }

    @Test
    void aGapIsHeardOnce(@TempDir Path folder) throws InterruptedException {
        try (Hosted forgetful = new Hosted(folder, new Retention(Duration.ofMillis(1), Long.MAX_VALUE))) {
            Subscriber ann = forgetful.client().subscriber("ann");
            ann.subscribe("all", Subscription.filter("TRUE"));
            forgetful.client().publish(Publication.of("{}"));
            while (!ann.listen().poll().equals(Optional.of(new Event.Gap()))) {
                Thread.sleep(50);
            }
            Listener listener = ann.listen();

            assertThat(listener.take()).isInstanceOf(Event.Gap.class);
            assertThat(listener.poll()).isEmpty();
            listener.acknowledge();
            assertThat(ann.listen().poll()).isEmpty();
        }
    }

    @Test
    void aRefusalIsNotRepeatedAndAnOutageOnlyForTheClientsTimeout() throws IOException {
        List<ClientException> retried = new ArrayList<>();
        assertThatThrownBy(() -> client.withRetryObserver(retried::add)
                        .subscriber("ann")
                        .subscribe("bad", Subscription.filter("price <")))
                .isInstanceOfSatisfying(
                        ClientException.class, e -> assertThat(e.status()).hasValue(400))
                .hasMessageContaining("column 8");
        assertThat(retried).isEmpty();

        try (Line line = new Line(hosted.port())) {
            line.cut();
            assertThatThrownBy(() -> Client.of(URI.create(line.url()), "t")
                            .withPatience(Duration.ofMillis(300))
                            .publish(Publication.of("{}")))
                    .isInstanceOfSatisfying(
                            ClientException.class,
                            e -> assertThat(e.isTemporary()).isTrue())
                    .hasMessageStartingWith("cannot reach " + line.url());
        }
        assertThatThrownBy(() -> client.subscriber("ann").unsubscribe(".."))
                .isInstanceOf(IllegalArgumentException.class);
    }

    private static List<String> bodies(Listener listener) {
        return Stream.generate(listener::poll)
                .takeWhile(Optional::isPresent)
                .map(event -> ((Notification) event.get()).body().orElseThrow())
                .toList();
    }
}
