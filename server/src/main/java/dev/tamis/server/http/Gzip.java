package dev.tamis.server.http;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntConsumer;
import java.util.zip.GZIPInputStream;

/** The one content coding that requests may have. */
public final class Gzip extends GZIPInputStream {
    static final byte FIRST_BYTE = 0x1F;

    private Gzip(byte[] packed) throws IOException {
        super(new ByteArrayInputStream(packed), 8 << 10);
    }

    /** Returns whether the request says that its body is gzipped, and refuses any other coding. */
    static boolean isDeclared(HttpServerRequest request) {
        if (!request.headers().contains(HttpHeaders.CONTENT_ENCODING)) {
            return false;
        }
        String given = String.join(", ", request.headers().getAll(HttpHeaders.CONTENT_ENCODING));
        List<String> codings = Arrays.stream(given.toLowerCase(Locale.ROOT).split(","))
                .map(String::strip)
                .filter(coding -> !coding.isEmpty() && !coding.equals("identity"))
                .toList();
        if (codings.size() > 1 || !List.of("gzip", "x-gzip").containsAll(codings)) {
            request.response().putHeader(HttpHeaders.ACCEPT_ENCODING, "gzip");
            throw Kind.UNSUPPORTED.because("'Content-Encoding' can be gzip or identity, not '" + given + "'");
        }
        return !codings.isEmpty();
    }

    public static boolean begins(byte[] body) {
        return body.length >= 2 && body[0] == FIRST_BYTE && body[1] == (byte) 0x8B;
    }

    /** Tells {@code growth} the size of each piece before keeping it, so that it can refuse. */
    public static byte[] unpack(byte[] packed, long limit, IntConsumer growth) {
        Buffer plain = Buffer.buffer();
        byte[] piece = new byte[16 << 10];
        try (Gzip gzip = new Gzip(packed)) {
            for (int count = gzip.read(piece); count >= 0; count = gzip.read(piece)) {
                if (plain.length() + (long) count > limit) {
                    throw Kind.TOO_LARGE.because("a gzipped body unpacks to at most " + limit + " bytes on this route");
                }
                growth.accept(count);
                plain.appendBytes(piece, 0, count);
            }
            // The JDK ignores what follows the last whole member. A member ends with its size.
            int last = ByteBuffer.wrap(packed).order(ByteOrder.LITTLE_ENDIAN).getInt(packed.length - Integer.BYTES);
            if (last != gzip.inf.getBytesWritten()) {
                throw damaged();
            }
            return plain.getBytes();
        } catch (IOException e) {
            throw damaged();
        }
    }

    static Refusal damaged() {
        return Kind.MALFORMED.because("the gzip data is damaged or cut short");
    }
}
