package dev.tamis.connectors.link;

import dev.tamis.broker.Origin;
import dev.tamis.broker.link.LinkEnd.Message;
import dev.tamis.broker.link.LinkEnd.Shipment;
import dev.tamis.broker.link.Links.Volume;
import dev.tamis.connectors.outbound.Download;
import dev.tamis.engine.read.Payload;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Cuts a relay stream into pages. It is JSON Lines: the broker's id; then gaps, messages and a cursor, over and over. */
final class Pages implements AutoCloseable {
    private static final int BUFFER_BYTES = 1 << 15;

    /** A page is cut short at this size, whatever upstream does. */
    private static final int PAGE_BYTES = 8 << 20;

    /** Room in a line for topics and headers. */
    private static final int LABEL_BYTES = 1 << 20;

    /** A page that was cut short has no cursor. If it comes again after a crash, its origins are known. */
    record Page(Shipment shipment, @Nullable String cursor) {}

    private final Download download;
    private final InputStream stream;
    private final long longestLine;
    private final Clock clock;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private final String broker;
    private int position;
    private int limit;
    private long counted;

    Pages(Download download, int messageBytes, Clock clock) throws IOException {
        this.download = download;
        this.stream = download.isGzipped() ? new GZIPInputStream(download, BUFFER_BYTES) : download;
        // Quoting XML doubles its size at most.
        this.longestLine = Math.min(1 << 30, 2L * messageBytes + LABEL_BYTES);
        this.clock = clock;
        broker = Reply.of(String.valueOf(line())).text("broker");
    }

    String broker() {
        return broker;
    }

    Page next() throws IOException {
        List<Origin> gaps = new ArrayList<>();
        List<Message> messages = new ArrayList<>();
        int oversized = 0;
        Duration lag = Duration.ZERO;
        Reply ending = null;
        for (long size = 0; ending == null && size < PAGE_BYTES; ) {
            String text = line();
            if (text == null) {
                oversized++;
                continue;
            }
            size += text.length();
            Reply line = Reply.of(text);
            if (line.has("cursor")) {
                ending = line;
            } else if (line.has("gap")) {
                gaps.add(origin(line.object("gap")));
            } else if (line.has("body")) {
                messages.add(message(line));
                lag = Duration.between(line.time("publishedAt"), clock.instant());
            }
        }
        Volume totals = ending != null && ending.has("messages")
                ? new Volume(ending.number("messages"), ending.number("bytes"))
                : null;
        long bytes = download.bytes() - counted;
        counted += bytes;
        return new Page(
                new Shipment(gaps, messages, oversized, totals, lag.isNegative() ? Duration.ZERO : lag, bytes),
                ending == null ? null : ending.text("cursor"));
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }

    /** XML comes decoded, so the charset must outrank its declaration. */
    private Message message(Reply line) throws IOException {
        boolean xml = line.text("contentType").equals("application/xml");
        return new Message(
                line.has("origin")
                        ? origin(line.object("origin"))
                        : new Origin(broker, line.text("id"), line.time("publishedAt"), broker),
                new Payload(
                        line.text("body").getBytes(StandardCharsets.UTF_8),
                        xml ? StandardCharsets.UTF_8 : null,
                        line.object("headers").texts(),
                        new LinkedHashSet<>(line.list("topics"))));
    }

    private Origin origin(Reply json) throws IOException {
        return new Origin(json.text("broker"), json.text("id"), json.time("publishedAt"), broker);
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
