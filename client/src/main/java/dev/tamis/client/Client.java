package dev.tamis.client;

import java.net.URI;
import java.net.http.HttpClient;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A broker, as one token sees it. Immutable and thread-safe; it needs no closing.
 *
 * <pre>{@code
 * Client client = Client.of(URI.create("http://127.0.0.1:8420"), token);
 * client.subscriber("ann").subscribe("cheap", Subscription.filter("price < 20"));
 * client.publish(Publication.of("{\"price\": 12.50}"));
 * }</pre>
 *
 * <p>Calls block. Every request is safe to repeat, and is repeated while the broker is unreachable or busy, until the
 * client's {@linkplain #withPatience patience} ends. What fails for good throws {@link ClientException}.
 */
public final class Client {
    private final Transport transport;

    private Client(Transport transport) {
        this.transport = transport;
    }

    /**
     * Returns a client, without contacting the broker.
     *
     * @throws IllegalArgumentException if the URL is not that of an HTTP server, or the token cannot be one
     */
    public static Client of(URI url, String token) {
        return new Client(Transport.of(url, token));
    }

    /** Returns a client that repeats a failed request for this long. The default is a minute, and zero repeats none. */
    public Client withPatience(Duration patience) {
        if (patience.isNegative()) {
            throw new IllegalArgumentException("patience cannot be negative: " + patience);
        }
        return new Client(transport.withPatience(patience));
    }

    /** Returns a client that reports each failure after which it tries again, on the thread that called it. */
    public Client withRetryObserver(Consumer<ClientException> observer) {
        return new Client(transport.withObserver(observer));
    }

    /** Returns a client that sends its requests through another, which may have its own proxy or certificates. */
    public Client withHttpClient(HttpClient http) {
        return new Client(transport.withHttp(http));
    }

    /** Returns once the broker takes requests. */
    public void awaitReady() {
        transport.send(Request.of("GET", "readyz"));
    }

    /**
     * Publishes a message or a batch, and returns once it is on disk. However often the request has to be repeated, it
     * is published once.
     */
    public Receipt publish(Publication publication) {
        return new Receipt(JsonValue.of(
                transport.send(publication.request(() -> UUID.randomUUID().toString()))));
    }

    /** Returns a handle on a subscriber, without asking whether it exists. */
    public Subscriber subscriber(String name) {
        return new Subscriber(transport, name);
    }

    /** Returns a handle on a group, without asking whether it exists. */
    public Group group(String name) {
        return new Group(transport, name);
    }

    /**
     * Makes any other request of the HTTP API, and returns the answer's body. It is repeated like every request, so it
     * must be one that does no harm twice.
     *
     * @param path percent-encoded, with any query, as in {@code /v1/subscribers?limit=10}
     * @param json the body, or null for none
     */
    public String request(String method, String path, @Nullable String json) {
        Request request = Request.at(method, path);
        return transport.send(json == null ? request : request.body(json.getBytes(StandardCharsets.UTF_8)));
    }

    /**
     * Registers all of the subscriptions or none, and returns their number. It needs the administrator's token.
     *
     * @param jsonLines as a broker exports them, gzipped or not
     */
    public long importSubscriptions(byte[] jsonLines) {
        Request request = Request.of("POST", "v1", "subscriptions").body(jsonLines);
        return JsonValue.of(transport.send(request)).get("count").number();
    }
}
