package dev.tamis.cli.remote;

import dev.tamis.engine.read.ReadLimits;
import java.io.ByteArrayOutputStream;
import java.util.List;

/** Puts messages into the bodies of requests. */
final class RequestBodies {
    /** The broker has its own limits, which may be raised; these only keep an endless message out of memory. */
    static final ReadLimits LIMITS = new ReadLimits(
            1 << 30,
            ReadLimits.DEFAULT.depth(),
            ReadLimits.DEFAULT.entityCharacters(),
            ReadLimits.DEFAULT.numberLength());

    private RequestBodies() {}

    /** Only JSON goes in batches. A source's JSON is cut into UTF-8 that starts at the brace, and XML never does. */
    static boolean mayShare(byte[] message) {
        return message.length > 0 && message[0] == '{';
    }

    static byte[] of(List<byte[]> messages) {
        if (messages.size() == 1) {
            return messages.get(0);
        }
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        for (byte[] message : messages) {
            lines.writeBytes(message);
            lines.write('\n');
        }
        return lines.toByteArray();
    }
}
