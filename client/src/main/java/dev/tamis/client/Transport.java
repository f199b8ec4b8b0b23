package dev.tamis.client;

import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.channels.UnresolvedAddressException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** Sends requests to one broker, and repeats those that fail for a passing reason. */
final class Transport {
    /** The longest wait for news: well within the time allowed for an answer, and that proxies allow for silence. */
    static final int WAIT_SECONDS = 25;

    /** One for all clients: on Java 17 an HTTP client holds its threads until it is collected. */
    private static final HttpClient SHARED = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10))
            .build();

    private static final Duration DEFAULT_PATIENCE = Duration.ofMinutes(1);
    private static final Duration ANSWER_TIME = Duration.ofSeconds(45);
    private static final long SLOWEST_BYTES_A_SECOND = 50_000;
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 5_000;

    private final String url;
    private final String token;
    private final HttpClient http;
    private final Duration patience;
    private final Consumer<ClientException> observer;

    private Transport(
            String url, String token, HttpClient http, Duration patience, Consumer<ClientException> observer) {
        this.url = url;
        this.token = token;
        this.http = http;
        this.patience = patience;
        this.observer = observer;
    }

    static Transport of(URI url, String token) {
        if (!String.valueOf(url.getScheme()).matches("(?i)https?")
                || url.getHost() == null
                || url.getPort() > 65_535
                || url.getRawUserInfo() != null
                || url.getRawQuery() != null
                || url.getRawFragment() != null) {
            throw new IllegalArgumentException("a broker's URL is like http://127.0.0.1:8420");
        }
        // A token that was read from a file has a line end.
        String bare = token.strip();
        if (!bare.matches("[!-~]+")) {
            throw new IllegalArgumentException("a token is printable ASCII without blanks");
        }
        return new Transport(url.toString().replaceFirst("/+$", ""), bare, SHARED, DEFAULT_PATIENCE, failure -> {});
    }

    Transport withPatience(Duration other) {
        return new Transport(url, token, http, other, observer);
    }

    Transport withObserver(Consumer<ClientException> other) {
        return new Transport(url, token, http, patience, other);
    }

    Transport withHttp(HttpClient other) {
        return new Transport(url, token, other, patience, observer);
    }

    /** Returns the body of a successful answer. */
    String send(Request request) {
        try {
            return send(request, patience);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ClientException.hopeless("interrupted while waiting for " + url, e);
        }
    }

    String send(Request request, Duration limit) throws InterruptedException {
        HttpRequest built = request.to(url, token);
        long start = System.nanoTime();
        for (long ceiling = FIRST_PAUSE_MILLIS; ; ceiling = Math.min(2 * ceiling, LONGEST_PAUSE_MILLIS)) {
            try {
                return attempt(built);
            } catch (ClientException failure) {
                // Chance spreads out the clients that one outage has lined up.
                Duration pause = failure.retryAfter()
                        .plusMillis(ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling));
                if (!failure.isTemporary()
                        || pause.plusNanos(System.nanoTime() - start).compareTo(limit) > 0) {
                    throw failure;
                }
                observer.accept(failure);
                Thread.sleep(pause.toMillis());
            }
        }
    }

    /** Has its own timer, since that of a request stops at the headers and would not notice a line that dies later. */
    private String attempt(HttpRequest request) throws InterruptedException {
        long bytes = request.bodyPublisher().orElseThrow().contentLength();
        long seconds = ANSWER_TIME.toSeconds() + bytes / SLOWEST_BYTES_A_SECOND;
        CompletableFuture<HttpResponse<String>> answer =
                http.sendAsync(request, BodyHandlers.ofString(StandardCharsets.UTF_8));
        try {
            HttpResponse<String> response = answer.get(seconds, TimeUnit.SECONDS);
            if (response.statusCode() / 100 != 2) {
                throw ClientException.refused(response.statusCode(), detail(response), retryAfter(response));
            }
            return response.body();
        } catch (TimeoutException e) {
            throw ClientException.unanswered(url + " did not answer within " + seconds + " s", e);
        } catch (ExecutionException e) {
            throw unreachable(Objects.requireNonNullElse(e.getCause(), e));
        } finally {
            answer.cancel(true);
        }
    }

    private ClientException unreachable(Throwable failure) {
        String reason = failure instanceof ConnectException ? "nothing accepts connections there" : failure.toString();
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof GeneralSecurityException) {
                return ClientException.hopeless(
                        "the certificate of " + url + " is not trusted: " + cause.getMessage(), failure);
            }
            reason = cause instanceof UnresolvedAddressException
                    ? "the host is unknown"
                    : Objects.requireNonNullElse(cause.getMessage(), reason);
        }
        return ClientException.unanswered("cannot reach " + url + ": " + reason, failure);
    }

    private String detail(HttpResponse<String> response) {
        String plain = url + " answered with status " + response.statusCode();
        try {
            return JsonValue.of(response.body())
                    .find("detail")
                    .map(JsonValue::text)
                    .orElse(plain);
        } catch (ClientException fromAProxy) {
            return plain;
        }
    }

    private static Duration retryAfter(HttpResponse<?> response) {
        return response.headers()
                .firstValue("Retry-After")
                .filter(seconds -> seconds.matches("\\d{1,9}"))
                .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)))
                .orElse(Duration.ZERO);
    }
}
