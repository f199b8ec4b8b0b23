package dev.tamis.server.routes;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.tamis.broker.MessageKey;
import dev.tamis.broker.Origin;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.json.Binding;
import dev.tamis.broker.json.Json;
import dev.tamis.broker.json.MessageJson;
import dev.tamis.broker.json.Rendering;
import dev.tamis.broker.link.Links.Volume;
import dev.tamis.broker.link.Relays;
import dev.tamis.broker.link.Relays.Page;
import dev.tamis.server.http.Exchange;
import dev.tamis.server.http.Outflow;
import dev.tamis.server.http.Problems;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * An inbox for another broker, as JSON Lines. The whole stream is one gzip member that is flushed after each page, so
 * even a lone small message is compressed against those before it. A page is read only when the last has been taken.
 */
final class RelayStream {
    private static final Duration HEARTBEAT = Duration.ofSeconds(5);

    /** A page costs a packet, a cursor and a commit downstream. So after one, messages gather for this long. */
    private static final long REST_MILLIS = 50;

    interface Source {
        Future<Page> read(OptionalLong after, Duration timeout);
    }

    /** The last line of a page. */
    private record Ending(
            String cursor, @JsonUnwrapped @Nullable Volume totals) {}

    private final Exchange exchange;
    private final Source source;
    private final ByteArrayOutputStream packed = new ByteArrayOutputStream();
    private final Promise<Void> ended = Promise.promise();
    private OutputStream packer = packed;
    private long sentAt;

    RelayStream(Exchange exchange, Source source) {
        this.exchange = exchange;
        this.source = source;
    }

    /** Streams until the reader goes, loses its right to read, or the server stops. */
    Future<Void> run(OptionalLong after) {
        // The first read does not wait, so that the status line comes at once and can still be a refusal.
        Future.succeededFuture(after)
                .compose(start -> source.read(start, Duration.ZERO))
                .map(this::begin)
                .onFailure(ended::fail)
                .onSuccess(page -> proceed(page, send(page)));
        return ended.future().andThen(any -> io(packer::close));
    }

    private Page begin(Page first) {
        exchange.response()
                .setChunked(true)
                .putHeader(HttpHeaders.CONTENT_TYPE, "application/x-ndjson")
                .putHeader(HttpHeaders.CACHE_CONTROL, "no-store")
                .putHeader("X-Accel-Buffering", "no");
        if (exchange.header("Accept-Encoding")
                .orElse("")
                .matches("(?i).*\\bgzip\\b(?!\\s*;\\s*q=0(\\.0*)?\\s*(,|$)).*")) {
            exchange.response().putHeader(HttpHeaders.CONTENT_ENCODING, "gzip");
            io(() -> packer = new GZIPOutputStream(packed, /* syncFlush= */ true));
        }
        io(() -> packer.write(Json.bytes(json -> writeLine(json, Map.of("broker", first.broker())))));
        return first;
    }

    private void proceed(Page page, Future<?> sent) {
        boolean more = page.more();
        OptionalLong position = OptionalLong.of(page.position());
        sent.compose(taken -> more
                        ? Future.succeededFuture()
                        : Vertx.currentContext().owner().timer(REST_MILLIS))
                .compose(rested -> source.read(position, untilHeartbeat()))
                .onSuccess(next -> proceed(next, isNews(next) ? send(next) : Future.succeededFuture()))
                .onFailure(this::end);
    }

    /** A page may be empty because all of it had come from the reader. */
    private boolean isNews(Page page) {
        return !page.messages().isEmpty()
                || !page.gaps().isEmpty()
                || untilHeartbeat().toMillis() < REST_MILLIS;
    }

    private Duration untilHeartbeat() {
        return Duration.ofNanos(Math.max(0, HEARTBEAT.toNanos() - (System.nanoTime() - sentAt)));
    }

    private Future<Void> send(Page page) {
        sentAt = System.nanoTime();
        // Compressing takes some ten times as long as writing JSON.
        long effort =
                10 * page.messages().stream().mapToLong(Relays.Relayed::size).sum();
        return exchange.render(effort, () -> Rendering.of(json -> write(json, page)))
                .compose(lines -> Outflow.write(exchange, lines, () -> exchange.render(effort, () -> pack(lines))));
    }

    private byte[] pack(Rendering lines) {
        io(() -> {
            packer.write(lines.next());
            if (!lines.hasNext()) {
                packer.flush();
            }
        });
        byte[] bytes = packed.toByteArray();
        packed.reset();
        return bytes;
    }

    /** After a refusal the stream ends in good order; the reader connects again, and is then told why. */
    private void end(Throwable failure) {
        if (Problems.unwrap(failure) instanceof Refusal && !exchange.response().closed()) {
            io(packer::close);
            exchange.response().end(Buffer.buffer(packed.toByteArray())).onComplete(ended);
        } else {
            ended.fail(failure);
        }
    }

    private static void write(JsonGenerator json, Page page) throws IOException {
        json.setRootValueSeparator(null);
        for (Origin gap : page.gaps()) {
            writeLine(json, Map.of("gap", gap));
        }
        for (Relays.Relayed relayed : page.messages()) {
            for (int i = relayed.previous().size() - 1; i >= 0; i--) {
                writeLine(json, Map.of("previous", relayed.previous().get(i)));
            }
            MessageKey key = relayed.message().key();
            json.writeStartObject();
            MessageJson.writeMembers(json, relayed.message());
            if (key != null) {
                json.writeStringField("series", Long.toString(key.series()));
            }
            json.writeEndObject();
            json.writeRaw('\n');
        }
        writeLine(json, new Ending(Long.toString(page.position()), page.totals()));
    }

    private static void writeLine(JsonGenerator json, Object line) throws IOException {
        Binding.of(line).write(json);
        json.writeRaw('\n');
    }

    private interface MemoryWrite {
        void run() throws IOException;
    }

    private static void io(MemoryWrite write) {
        try {
            write.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
