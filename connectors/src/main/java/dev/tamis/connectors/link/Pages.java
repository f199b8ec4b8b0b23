package dev.tamis.connectors.link;

import static dev.tamis.connectors.link.Replies.required;

import dev.tamis.broker.MessageKey;
import dev.tamis.broker.Origin;
import dev.tamis.broker.StoredMessage;
import dev.tamis.broker.json.Verbatim;
import dev.tamis.broker.link.LinkEnd.Message;
import dev.tamis.broker.link.LinkEnd.Shipment;
import dev.tamis.broker.link.Links.Volume;
import dev.tamis.connectors.outbound.Download;
import dev.tamis.engine.read.Format;
import dev.tamis.engine.read.Payload;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Cuts a relay stream into pages. It is JSON Lines: the broker's id; then gaps, messages and a cursor, over and over. A message with a key comes after its previous ones. */
final class Pages implements AutoCloseable {
    private static final int BUFFER_BYTES = 1 << 15;

    /** A page is cut short at this size, whatever upstream does. */
    private static final int PAGE_BYTES = 8 << 20;

    /** Room in a line for topics and headers. */
    private static final int LABEL_BYTES = 1 << 20;

    /** A page that was cut short has no cursor. If it comes again after a crash, its origins are known. */
    record Page(Shipment shipment, @Nullable String cursor) {}

    /** Any line of the stream, which has only some of these. */
    private record Line(
            @Nullable String broker,
            @Nullable Source gap,
            @Nullable Line previous,
            @Nullable String key,
            @Nullable Long series,
            @Nullable String id,
            @Nullable Instant publishedAt,
            @Nullable List<String> topics,
            @Nullable Map<String, String> headers,
            @Nullable Source origin,
            @Nullable String contentType,
            @Nullable Verbatim body,
            @Nullable String cursor,
            @Nullable Long messages,
            long bytes) {}

    private record Source(
            @Nullable String broker,
            @Nullable String id,
            @Nullable Instant publishedAt) {}

    private final Download download;
    private final InputStream stream;
    private final long longestLine;
    private final Clock clock;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private final String broker;

    /** Those that have come for the next message, the nearest first. */
    private final List<StoredMessage> previous = new ArrayList<>();

    private int position;
    private int limit;
    private long counted;

    Pages(Download download, int messageBytes, Clock clock) throws IOException {
        this.download = download;
        this.stream = download.isGzipped() ? new GZIPInputStream(download, BUFFER_BYTES) : download;
        // Quoting XML doubles its size at most.
        this.longestLine = Math.min(1 << 30, 2L * messageBytes + LABEL_BYTES);
        this.clock = clock;
        broker = required(Replies.read(String.valueOf(line()), Line.class).broker());
    }

    String broker() {
        return broker;
    }

    Page next() throws IOException {
        List<Origin> gaps = new ArrayList<>();
        List<Message> messages = new ArrayList<>();
        int oversized = 0;
        Duration lag = Duration.ZERO;
        Line ending = null;
        for (long size = 0; ending == null && size < PAGE_BYTES; ) {
            String text = line();
            if (text == null) {
                oversized++;
                previous.clear();
                continue;
            }
            size += text.length();
            Line line = Replies.read(text, Line.class);
            if (line.cursor() != null) {
                ending = line;
            } else if (line.gap() != null) {
                gaps.add(origin(line.gap()));
            } else if (line.previous() != null) {
                note(line.previous());
            } else if (line.body() != null) {
                messages.add(message(line));
                lag = Duration.between(required(line.publishedAt()), clock.instant());
            }
        }
        Volume totals =
                ending != null && ending.messages() != null ? new Volume(ending.messages(), ending.bytes()) : null;
        long bytes = download.bytes() - counted;
        counted += bytes;
        return new Page(
                new Shipment(gaps, messages, oversized, totals, lag.isNegative() ? Duration.ZERO : lag, bytes),
                ending == null ? null : ending.cursor());
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }

    private void note(Line earlier) throws IOException {
        Payload payload = payload(earlier);
        previous.add(
                0,
                new StoredMessage(
                        0,
                        required(earlier.publishedAt()),
                        payload.charset() == null ? Format.JSON : Format.XML,
                        payload));
        if (previous.size() > Payload.LOOKBACK) {
            previous.remove(Payload.LOOKBACK);
        }
    }

    private Message message(Line line) throws IOException {
        Origin origin =
                origin(line.origin() != null ? line.origin() : new Source(broker, line.id(), line.publishedAt()));
        MessageKey key = line.key() == null
                ? null
                : new MessageKey(line.key(), required(line.series())).relayedFrom(origin.broker());
        Message message = new Message(origin, payload(line), key, List.copyOf(previous));
        previous.clear();
        return message;
    }

    /** XML comes decoded, so the charset must outrank its declaration. */
    private static Payload payload(Line line) throws IOException {
        boolean xml = required(line.contentType()).equals("application/xml");
        return new Payload(
                required(line.body()).text().getBytes(StandardCharsets.UTF_8),
                xml ? StandardCharsets.UTF_8 : null,
                required(line.headers()),
                new LinkedHashSet<>(required(line.topics())));
    }

    private Origin origin(Source source) throws IOException {
        return new Origin(required(source.broker()), required(source.id()), required(source.publishedAt()), broker);
    }

    /** Returns null for a line that is too long. */
    private @Nullable String line() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (long length = 0; ; ) {
            if (position == limit) {
                position = 0;
                limit = stream.read(buffer);
                if (limit < 0) {
                    throw new EOFException("upstream ended the stream");
                }
            }
            int start = position;
            while (position < limit && buffer[position] != '\n') {
                position++;
            }
            length += position - start;
            if (length <= longestLine) {
                line.write(buffer, start, position - start);
            }
            if (position < limit) {
                position++;
                return length <= longestLine ? line.toString(StandardCharsets.UTF_8) : null;
            }
        }
    }
}
