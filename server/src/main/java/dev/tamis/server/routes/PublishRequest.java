package dev.tamis.server.routes;

import dev.tamis.broker.KeyBy;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.cloudevents.HttpBinding;
import dev.tamis.broker.delivery.Post;
import dev.tamis.broker.json.MediaTypes;
import dev.tamis.broker.publish.Messages.Publication;
import dev.tamis.engine.read.Payload;
import dev.tamis.server.http.Exchange;
import io.vertx.core.MultiMap;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a request to publish says apart from its body. */
public record PublishRequest(
        @Nullable Charset charset,
        Map<String, String> headers,
        Set<String> topics,
        @Nullable String idempotencyKey,
        @Nullable String pattern,
        @Nullable KeyBy keyBy,
        Map<String, String> eventHeaders) {
    private static final String HEADER_PREFIX = "Tamis-Header-";
    private static final String ESCAPED = "UTF-8''";

    public static PublishRequest of(Exchange exchange) {
        List<String> topics = exchange.query().all("topic");
        if (topics.contains("")) {
            throw Kind.MALFORMED.because("a topic cannot be empty");
        }
        return new PublishRequest(
                MediaTypes.charset(exchange.header("Content-Type").orElse("")),
                headers(exchange.headers()),
                new LinkedHashSet<>(topics),
                exchange.header("Idempotency-Key").orElse(null),
                exchange.query().one("pattern").orElse(null),
                KeyBy.parse(exchange.query().one("keyBy").orElse(null)),
                eventHeaders(exchange.headers()));
    }

    boolean holdsCloudEvents() {
        return HttpBinding.holdsEvents(eventHeaders);
    }

    /** Makes a message of each CloudEvent, whichever mode it came in. An empty batch gives an empty payload. */
    Publication withCloudEvents(byte[] body) {
        byte[] events = HttpBinding.read(new Post(eventHeaders, body));
        return new Publication(List.of(new Payload(events, null, headers, topics)), idempotencyKey, pattern, keyBy);
    }

    /** Takes messages that have been cut from the body, in UTF-8, each with topics of its own. */
    public Publication with(List<Payload> messages) {
        List<Payload> labelled = new ArrayList<>();
        for (Payload message : messages) {
            Set<String> all = new LinkedHashSet<>(message.topics());
            all.addAll(topics);
            labelled.add(new Payload(message.bytes(), null, headers, all));
        }
        return new Publication(labelled, idempotencyKey, pattern, keyBy);
    }

    Publication with(byte[] body) {
        return new Publication(List.of(new Payload(body, charset, headers, topics)), idempotencyKey, pattern, keyBy);
    }

    private static Map<String, String> eventHeaders(MultiMap all) {
        Map<String, String> headers = new HashMap<>();
        all.forEach((name, value) -> {
            String lowered = name.toLowerCase(Locale.ROOT);
            if (HttpBinding.reads(lowered)) {
                headers.put(lowered, decoded(value));
            }
        });
        return headers;
    }

    /** Names are lowered, since proxies and clients change their case at will. Repeats are joined, as HTTP has it. */
    private static Map<String, String> headers(MultiMap all) {
        Map<String, String> headers = new LinkedHashMap<>();
        all.forEach((name, value) -> {
            if (name.regionMatches(true, 0, HEADER_PREFIX, 0, HEADER_PREFIX.length())) {
                boolean escaped = name.endsWith("*") && value.regionMatches(true, 0, ESCAPED, 0, ESCAPED.length());
                String bare = name.substring(HEADER_PREFIX.length(), name.length() - (escaped ? 1 : 0));
                if (bare.isEmpty()) {
                    throw Kind.MALFORMED.because("a name must follow " + HEADER_PREFIX);
                }
                headers.merge(
                        bare.toLowerCase(Locale.ROOT),
                        escaped ? unescaped(name, value) : decoded(value),
                        (first, second) -> first + ", " + second);
            }
        });
        return headers;
    }

    /** The form of RFC 8187, for clients that can send only ASCII. */
    private static String unescaped(String name, String value) {
        try {
            return URLDecoder.decode(value.substring(ESCAPED.length()).replace("+", "%2B"), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw Kind.MALFORMED.because("in the header " + name + ", two hexadecimal digits must follow each %");
        }
    }

    /** A header arrives as Latin-1, which is what some clients mean; curl and most others send UTF-8. */
    private static String decoded(String latin1) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(latin1.getBytes(StandardCharsets.ISO_8859_1)))
                    .toString();
        } catch (CharacterCodingException e) {
            return latin1;
        }
    }
}
