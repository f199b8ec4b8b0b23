package dev.tamis.connectors.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tamis.broker.HttpUrl;
import dev.tamis.broker.json.Json;
import dev.tamis.broker.link.Links.Target;
import dev.tamis.broker.link.Relays.Description;
import dev.tamis.connectors.outbound.Download;
import dev.tamis.connectors.outbound.Outbound;
import dev.tamis.engine.language.Definition;
import dev.tamis.toolkit.subscription.SubscriptionJson;
import io.vertx.core.http.HttpMethod;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** The routes of one subscriber on another broker. Calls block, and are made once. Thread-safe. */
final class Upstream {
    private static final int ANSWER_BYTES = 1 << 20;

    /** A shorter body gains less from gzip than its frame and header take. */
    private static final int WORTH_PACKING = 200;

    /** An answer with a status other than 2xx. */
    static final class Refused extends IOException {
        private final int status;

        Refused(int status, String detail) {
            super("upstream answered " + status + detail);
            this.status = status;
        }

        int status() {
            return status;
        }
    }

    private record Problem(@Nullable String detail) {}

    private final Outbound outbound;
    private final Target target;
    private final LongAdder bytesSent = new LongAdder();
    private final LongAdder bytesReceived = new LongAdder();

    Upstream(Outbound outbound, Target target) {
        this.outbound = outbound;
        this.target = target;
    }

    Description describe() throws IOException {
        Description reply = Replies.read(call(HttpMethod.GET, "/relay", Map.of(), new byte[0]), Description.class);
        return new Description(Replies.required(reply.broker()), Replies.required(reply.subscriptions()));
    }

    void subscribe(String id, Definition definition) throws IOException {
        byte[] body = SubscriptionJson.write(definition).getBytes(UTF_8);
        Map<String, String> headers = new HashMap<>(Map.of("Prefer", "return=minimal"));
        if (body.length >= WORTH_PACKING) {
            body = packed(body);
            headers.put("Content-Encoding", "gzip");
        }
        call(HttpMethod.PUT, "/subscriptions/" + id, headers, body);
    }

    void unsubscribe(String id) throws IOException {
        call(HttpMethod.DELETE, "/subscriptions/" + id, Map.of(), new byte[0]);
    }

    void acknowledge(String cursor) throws IOException {
        call(
                HttpMethod.POST,
                "/ack",
                Map.of(),
                Json.text(Map.of("cursor", cursor)).getBytes(UTF_8));
    }

    Download stream(String broker, @Nullable String cursor) throws IOException {
        String path = "/relay/stream?broker=" + broker + (cursor == null ? "" : "&after=" + escape(cursor));
        return open(HttpMethod.GET, path, Map.of("Accept-Encoding", "gzip"), new byte[0]);
    }

    /** Returns the bytes of requests' bodies since it was last asked. */
    long takeBytesSent() {
        return bytesSent.sumThenReset();
    }

    /** Returns the same of answers, without the stream's. */
    long takeBytesReceived() {
        return bytesReceived.sumThenReset();
    }

    private String call(HttpMethod method, String path, Map<String, String> headers, byte[] body) throws IOException {
        try (Download answer = open(method, path, headers, body)) {
            return read(answer);
        }
    }

    private Download open(HttpMethod method, String path, Map<String, String> headers, byte[] body) throws IOException {
        Map<String, String> all = new HashMap<>(headers);
        all.put("Authorization", "Bearer " + target.token());
        String url = target.base() + "/v1/subscribers/" + escape(target.subscriber()) + path;
        Download answer = outbound.open(method, HttpUrl.parse("'url'", url), all, body);
        bytesSent.add(body.length);
        if (answer.status() / 100 == 2) {
            return answer;
        }
        try (answer) {
            throw new Refused(answer.status(), detail(read(answer)));
        }
    }

    private String read(Download answer) throws IOException {
        byte[] bytes = answer.readNBytes(ANSWER_BYTES);
        bytesReceived.add(bytes.length);
        return new String(bytes, UTF_8);
    }

    private static byte[] packed(byte[] plain) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream packer = new GZIPOutputStream(packed)) {
            packer.write(plain);
        }
        return packed.toByteArray();
    }

    private static String detail(String problem) {
        try {
            return ": " + Replies.required(Replies.read(problem, Problem.class).detail());
        } catch (ProtocolException fromAProxy) {
            return "";
        }
    }

    private static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
