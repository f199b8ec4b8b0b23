package dev.tamis.connectors.feed;

import dev.tamis.broker.HttpUrl;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.Secured;
import dev.tamis.broker.feed.Feed;
import dev.tamis.broker.feed.FeedPoller;
import dev.tamis.broker.feed.FeedPoller.Failure.Outlook;
import dev.tamis.broker.store.Pools;
import dev.tamis.broker.store.WorkerPool;
import dev.tamis.connectors.feed.repair.Decoding;
import dev.tamis.connectors.outbound.FailureMessages;
import dev.tamis.connectors.outbound.Gate;
import dev.tamis.connectors.outbound.Outbound;
import dev.tamis.connectors.outbound.Outbound.Answer;
import dev.tamis.connectors.outbound.TooLarge;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.Payload;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Makes the requests for feeds and for what they link to, and says what the answers mean. */
public final class HttpFeedPoller implements FeedPoller {
    public static final Duration TIMEOUT = Duration.ofSeconds(30);

    /** Of one document, before gzip and after it. */
    private static final int MOST_BYTES = 16 << 20;

    private static final String FEED_TYPES =
            "application/atom+xml, application/rss+xml, application/rdf+xml, application/feed+json;q=0.9,"
                    + " application/xml;q=0.9, */*;q=0.5";
    private static final String MESSAGE_TYPES =
            "application/cap+xml, application/xml;q=0.9, text/xml;q=0.9, application/json;q=0.8, */*;q=0.1";
    private static final Pattern CHARSET = Pattern.compile("(?i);\\s*charset\\s*=\\s*\"?([\\w.:-]+)");
    private static final Pattern WEB_PAGE =
            Pattern.compile("(?is)(?:[\\s\uFEFF]|<\\?.*?\\?>|<!--.*?-->)*+<(?:!doctype\\s+html|html)[\\s>]");
    private static final Pattern VALIDATOR = Pattern.compile("[ -~]{1,1000}");

    private final Gate gate;
    private final Outbound outbound;
    private final Clock clock;
    private final WorkerPool reading = Pools.READING_FEEDS.start();

    public HttpFeedPoller(Gate gate, Duration timeout, Clock clock) {
        this.gate = gate;
        this.outbound = new Outbound(gate, timeout);
        this.clock = clock;
    }

    @Override
    public CompletableFuture<Void> vet(String url) {
        return gate.vet("'url'", url);
    }

    @Override
    public CompletableFuture<Optional<Edition>> poll(Feed feed, Validators validators) {
        Map<String, String> headers = new HashMap<>(Map.of("Accept", FEED_TYPES));
        if (validators.etag() != null) {
            headers.put("If-None-Match", validators.etag());
        }
        if (validators.lastModified() != null) {
            headers.put("If-Modified-Since", validators.lastModified());
        }
        return get(feed.source(), HttpUrl.parse("'url'", feed.url()), headers)
                .thenCompose(answer -> answer.status() == 304
                        ? CompletableFuture.completedFuture(Optional.empty())
                        : reading.supply(() -> Optional.of(edition(feed, answer))));
    }

    @Override
    public CompletableFuture<Payload> follow(Secured feed, String target) {
        HttpUrl url;
        try {
            url = HttpUrl.parse("the link", target);
        } catch (Refusal noUrl) {
            return CompletableFuture.failedFuture(unusable(target.isEmpty() ? "an item has no link" : noUrl.detail()));
        }
        return get(feed, url, Map.of("Accept", MESSAGE_TYPES))
                .thenCompose(answer -> reading.supply(() -> document(answer)));
    }

    @Override
    public CompletableFuture<Outline> outline(byte[] opml) {
        return reading.supply(() -> Opml.read(opml));
    }

    @Override
    public void close() {
        reading.close();
        outbound.close();
    }

    private CompletableFuture<Answer> get(Secured feed, HttpUrl url, Map<String, String> more) {
        Function<HttpUrl, Map<String, String>> headers = target -> {
            Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            all.putAll(more);
            all.put("User-Agent", "Tamis");
            all.putAll(feed.headersFor(target));
            all.put("Accept-Encoding", "gzip");
            return all;
        };
        return outbound.get(url, headers, MOST_BYTES).handle((answer, failure) -> {
            if (failure != null) {
                Throwable cause = FailureMessages.unwrap(failure);
                throw new Failure(
                        cause instanceof TooLarge ? Outlook.UNUSABLE : Outlook.MAY_PASS,
                        FailureMessages.describe(cause),
                        Duration.ZERO);
            } else if (answer.status() / 100 != 2 && answer.status() != 304) {
                Outlook outlook = answer.status() == 410 ? Outlook.GONE : Outlook.MAY_PASS;
                throw new Failure(outlook, "HTTP " + answer.status(), answer.retryAfter(clock));
            }
            return answer;
        });
    }

    private Edition edition(Feed feed, Answer answer) {
        byte[] body = body(answer);
        try {
            Validators validators = new Validators(validator(answer, "ETag"), validator(answer, "Last-Modified"));
            return Editions.of(
                    new Fetched(body, charset(answer), answer.url().toString(), clock.instant(), validators),
                    feed.options().identity());
        } catch (MalformedInput fault) {
            String place = fault.line() + fault.column() > 2
                    ? "line " + fault.line() + ", column " + fault.column() + ": "
                    : "";
            throw unusable(
                    isWebPage(body)
                            ? "this is a web page, and no feed"
                            : "cannot be read as RSS, Atom or JSON Feed: " + place + fault.reason());
        }
    }

    /** A page that says that a site is down may well be XML. Only one that is served as XHTML is meant to be. */
    private static Payload document(Answer answer) {
        byte[] body = body(answer);
        if (isWebPage(body) && !contentType(answer).startsWith("application/xhtml+xml")) {
            throw new Failure(Outlook.MAY_PASS, "this is a web page, and no XML or JSON document", Duration.ZERO);
        }
        return new Payload(body, charset(answer), Map.of(), Set.of());
    }

    private static boolean isWebPage(byte[] body) {
        return WEB_PAGE.matcher(new String(body, 0, Math.min(body.length, 4_096), StandardCharsets.UTF_8))
                .lookingAt();
    }

    private static String contentType(Answer answer) {
        return Objects.requireNonNullElse(answer.headers().get("Content-Type"), "");
    }

    /** Unpacks gzip by its first bytes, since servers forget to label it, and label what they have not packed. */
    private static byte[] body(Answer answer) {
        byte[] sent = answer.body().getBytes();
        if (sent.length < 2 || sent[0] != 0x1f || sent[1] != (byte) 0x8b) {
            return sent;
        }
        ByteArrayOutputStream unpacked = new ByteArrayOutputStream();
        try (InputStream gzip = new GZIPInputStream(new ByteArrayInputStream(sent))) {
            byte[] chunk = new byte[8 << 10];
            for (int length = gzip.read(chunk); length >= 0; length = gzip.read(chunk)) {
                unpacked.write(chunk, 0, length);
                if (unpacked.size() > MOST_BYTES) {
                    throw unusable(FailureMessages.describe(new TooLarge(MOST_BYTES)));
                }
            }
        } catch (EOFException cutOff) {
            return unpacked.toByteArray();
        } catch (IOException e) {
            throw new Failure(Outlook.MAY_PASS, "the gzip is damaged: " + e.getMessage(), Duration.ZERO);
        }
        return unpacked.toByteArray();
    }

    private static @Nullable Charset charset(Answer answer) {
        Matcher charset = CHARSET.matcher(contentType(answer));
        return charset.find() ? Decoding.named(charset.group(1)).orElse(null) : null;
    }

    /** Returns only what can be stored and sent back as it came. */
    private static @Nullable String validator(Answer answer, String header) {
        String value = answer.headers().get(header);
        return value != null && VALIDATOR.matcher(value).matches() ? value : null;
    }

    private static Failure unusable(String cause) {
        return new Failure(Outlook.UNUSABLE, cause, Duration.ZERO);
    }
}
