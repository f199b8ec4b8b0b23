package dev.tamis.toolkit.project;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Copies all that is read from a stream. */
final class Tee extends InputStream {
    private final InputStream source;
    private final OutputStream copy;

    Tee(InputStream source, OutputStream copy) {
        this.source = source;
        this.copy = copy;
    }

    @Override
    public int read() throws IOException {
        int next = source.read();
        if (next >= 0) {
            copy.write(next);
        }
        return next;
    }

    @Override
    public int read(byte[] target, int start, int length) throws IOException {
        int count = source.read(target, start, length);
        if (count > 0) {
            copy.write(target, start, count);
        }
        return count;
    }
}
