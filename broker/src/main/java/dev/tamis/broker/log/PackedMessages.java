package dev.tamis.broker.log;

import dev.tamis.broker.StoredMessage;
import dev.tamis.broker.store.Checksum;
import dev.tamis.broker.store.Damage;
import dev.tamis.engine.read.Format;
import dev.tamis.engine.read.Payload;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Messages as bytes: for a cluster's nodes, and in the row of the message that they came with over a link. */
public final class PackedMessages {
    private PackedMessages() {}

    /** Writes all that matching needs, which is not the origin or the key. */
    public static void write(DataOutputStream out, StoredMessage message) throws IOException {
        out.writeLong(message.id());
        out.writeLong(message.publishedAt().toEpochMilli());
        out.writeUTF(message.format().name());
        write(out, message.payload());
    }

    public static StoredMessage read(DataInputStream in) throws IOException {
        return new StoredMessage(
                in.readLong(), Instant.ofEpochMilli(in.readLong()), Format.valueOf(in.readUTF()), readPayload(in));
    }

    /** Returns the messages after their checksum, or null for none. */
    static byte @Nullable [] column(long row, List<StoredMessage> messages) {
        if (messages.isEmpty()) {
            return null;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            for (StoredMessage message : messages) {
                write(out, message);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        byte[] packed = bytes.toByteArray();
        return ByteBuffer.allocate(Integer.BYTES + packed.length)
                .putInt(Checksum.of(row).and(packed).column())
                .put(packed)
                .array();
    }

    static List<StoredMessage> ofColumn(long row, byte[] column) {
        byte[] packed = Arrays.copyOfRange(column, Math.min(Integer.BYTES, column.length), column.length);
        if (packed.length == 0
                || ByteBuffer.wrap(column).getInt()
                        != Checksum.of(row).and(packed).column()) {
            throw Damage.found("message " + row + " is not as it was written");
        }
        List<StoredMessage> messages = new ArrayList<>();
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(packed))) {
            while (in.available() > 0) {
                messages.add(read(in));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return messages;
    }

    private static void write(DataOutputStream out, Payload payload) throws IOException {
        Charset charset = payload.charset();
        writeBytes(out, payload.bytes());
        out.writeUTF(charset == null ? "" : charset.name());
        writeLabels(out, Labels.headersColumn(payload.headers()));
        writeLabels(out, Labels.topicsColumn(payload.topics()));
        out.writeBoolean(payload.previous() != null);
        if (payload.previous() != null) {
            write(out, payload.previous());
        }
    }

    private static Payload readPayload(DataInputStream in) throws IOException {
        byte[] body = readBytes(in);
        String charset = in.readUTF();
        return new Payload(
                body,
                charset.isEmpty() ? null : Charset.forName(charset),
                Labels.headers(readLabels(in)),
                Labels.topics(readLabels(in)),
                in.readBoolean() ? readPayload(in) : null);
    }

    private static void writeLabels(DataOutputStream out, @Nullable String column) throws IOException {
        writeBytes(out, column == null ? new byte[0] : column.getBytes(StandardCharsets.UTF_8));
    }

    private static @Nullable String readLabels(DataInputStream in) throws IOException {
        byte[] column = readBytes(in);
        return column.length == 0 ? null : new String(column, StandardCharsets.UTF_8);
    }

    public static void writeBytes(DataOutputStream out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    public static byte[] readBytes(DataInputStream in) throws IOException {
        int length = in.readInt();
        if (length < 0 || length > in.available()) {
            throw new EOFException("a length of " + length + " runs past the end");
        }
        return in.readNBytes(length);
    }
}
