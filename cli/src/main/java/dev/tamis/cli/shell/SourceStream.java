package dev.tamis.cli.shell;

import dev.tamis.engine.read.MalformedInput;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Reads a source, unpacking it if it is gzipped. It reports progress, and gives warning before it waits on a pipe. */
public final class SourceStream extends FilterInputStream {
    private static final int GZIP_BUFFER_BYTES = 1 << 16;

    private final boolean mayWait;
    private final Progress progress;
    private final Runnable beforeWaiting;

    public interface Parser<T> {
        T parse(InputStream stream) throws IOException;
    }

    private SourceStream(Source source, Progress progress, Runnable beforeWaiting) throws IOException {
        super(source.opener().open());
        mayWait = source.mayWait();
        this.progress = progress;
        this.beforeWaiting = beforeWaiting;
    }

    /** Returns what the parser makes of a whole source, or nothing after telling what is wrong with it. */
    public static <T> Optional<T> load(Source source, Screen screen, String activity, Parser<T> parser) {
        try (Progress progress = new Progress(screen, activity, List.of(source));
                InputStream stream = open(source, progress, () -> {})) {
            return Optional.of(parser.parse(stream));
        } catch (IOException e) {
            screen.tell(source.complaint(e));
        } catch (MalformedInput e) {
            screen.tell(source.name() + ":" + e.getMessage());
        }
        return Optional.empty();
    }

    public static InputStream open(Source source, Progress progress, Runnable beforeWaiting) throws IOException {
        PushbackInputStream stream = new PushbackInputStream(new SourceStream(source, progress, beforeWaiting), 2) {
            /** Gzip looks for a further member only if bytes are available, and a slow pipe may have none yet. */
            @Override
            public int available() {
                return 1;
            }
        };
        try {
            byte[] magic = stream.readNBytes(2);
            stream.unread(magic);
            boolean gzipped = magic.length == 2 && magic[0] == 0x1F && magic[1] == (byte) 0x8B;
            return gzipped ? unpacked(stream) : stream;
        } catch (IOException e) {
            stream.close();
            throw inPlainWords(e);
        }
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] target, int start, int length) throws IOException {
        if (mayWait && in.available() == 0) {
            beforeWaiting.run();
        }
        int count = in.read(target, start, length);
        progress.advance(Math.max(count, 0));
        return count;
    }

    private static InputStream unpacked(InputStream gzipped) throws IOException {
        return new GZIPInputStream(gzipped, GZIP_BUFFER_BYTES) {
            @Override
            public int read(byte[] target, int start, int length) throws IOException {
                try {
                    return super.read(target, start, length);
                } catch (IOException e) {
                    throw inPlainWords(e);
                }
            }
        };
    }

    private static IOException inPlainWords(IOException e) {
        if (e instanceof EOFException) {
            return new IOException("the gzip data is cut short", e);
        }
        return e instanceof ZipException ? new IOException("the gzip data is damaged: " + e.getMessage(), e) : e;
    }
}
