package dev.tamis.toolkit.extract;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.tamis.engine.language.Definition;
import java.io.BufferedOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** The output: a JSON line for each result. */
final class Lines {
    private static final byte[] END = "\"}\n".getBytes(StandardCharsets.UTF_8);

    private final OutputStream out;
    private final List<byte[]> starts = new ArrayList<>();
    private boolean inLine;
    private long count;

    Lines(List<Definition> queries, OutputStream out) {
        this.out = new BufferedOutputStream(out, 1 << 16);
        for (Definition query : queries) {
            String text = new String(JsonStringEncoder.getInstance().quoteAsString(query.text()));
            starts.add(("{\"xpath\":\"" + text + "\",\"result\":\"").getBytes(StandardCharsets.UTF_8));
        }
    }

    /** Starts a line, and returns where to write the inside of its result's string. */
    OutputStream start(int query) throws IOException {
        out.write(starts.get(query));
        inLine = true;
        return out;
    }

    /** Returns where to write more of the line that has been started. */
    OutputStream more() {
        return out;
    }

    void end() throws IOException {
        out.write(END);
        inLine = false;
        count++;
    }

    void write(int query, String result) throws IOException {
        start(query).write(JsonStringEncoder.getInstance().quoteAsUTF8(result));
        end();
    }

    long count() {
        return count;
    }

    void flush() throws IOException {
        out.flush();
    }

    /** A line that a fault has cut short is left as invalid JSON, so that nobody takes it for a whole result. */
    void finish() throws IOException {
        if (inLine) {
            out.write('\n');
        }
        out.flush();
    }

    /** Returns a stream that flushes the lines before it reads, and so before it may have to wait. */
    InputStream flushedBeforeReading(InputStream source) {
        return new FilterInputStream(source) {
            @Override
            public int read(byte[] target, int start, int length) throws IOException {
                flush();
                return super.read(target, start, length);
            }
        };
    }
}
