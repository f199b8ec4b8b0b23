package dev.tamis.bench.peer;

import static com.gliwka.hyperscan.jni.hyperscan.HS_FLAG_ALLOWEMPTY;
import static com.gliwka.hyperscan.jni.hyperscan.HS_FLAG_SINGLEMATCH;
import static com.gliwka.hyperscan.jni.hyperscan.HS_MODE_BLOCK;
import static com.gliwka.hyperscan.jni.hyperscan.hs_alloc_scratch;
import static com.gliwka.hyperscan.jni.hyperscan.hs_compile_multi;
import static com.gliwka.hyperscan.jni.hyperscan.hs_free_database;
import static com.gliwka.hyperscan.jni.hyperscan.hs_free_scratch;
import static com.gliwka.hyperscan.jni.hyperscan.hs_scan;
import static com.gliwka.hyperscan.jni.hyperscan.hs_valid_platform;
import static com.gliwka.hyperscan.jni.hyperscan.hs_version;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.gliwka.hyperscan.jni.hs_compile_error_t;
import com.gliwka.hyperscan.jni.hs_database_t;
import com.gliwka.hyperscan.jni.hs_scratch_t;
import com.gliwka.hyperscan.jni.match_event_handler;
import dev.tamis.bench.contestant.Contestant;
import dev.tamis.bench.contestant.Sink;
import dev.tamis.bench.input.Input;
import dev.tamis.workloads.TextSearches;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.stream.IntStream;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;

/**
 * Hyperscan, as a C program would have it. It is given each text ready in native memory, and reports its matches only
 * while they are checked: a call back into Java would cost more than the match.
 */
final class Hyperscan implements Contestant {
    private final hs_database_t database;
    private final hs_scratch_t scratch = new hs_scratch_t();
    private final IdentityHashMap<byte[], BytePointer> texts = new IdentityHashMap<>();
    private final Reporter reporter = new Reporter();

    private static final class Reporter extends match_event_handler {
        Sink sink = new Sink();

        @Override
        public int call(int id, long from, long to, int flags, Pointer context) {
            sink.add(id);
            return 0;
        }
    }

    Hyperscan(TextSearches searches, Input input) throws IOException {
        int size = input.size();
        String[] regexes = IntStream.range(0, size).mapToObj(searches::regex).toArray(String[]::new);
        int[] flags = IntStream.range(0, size)
                .map(i -> HS_FLAG_SINGLEMATCH | HS_FLAG_ALLOWEMPTY)
                .toArray();
        try (var patterns = new PointerPointer<BytePointer>(regexes, UTF_8);
                var allFlags = new IntPointer(flags);
                var ids = new IntPointer(IntStream.range(0, size).toArray());
                var compiled = new PointerPointer<hs_database_t>(1);
                var errors = new PointerPointer<hs_compile_error_t>(1)) {
            if (hs_compile_multi(patterns, allFlags, ids, size, HS_MODE_BLOCK, null, compiled, errors) != 0) {
                var error = new hs_compile_error_t(errors.get(0));
                throw new IOException("Hyperscan refuses expression " + (error.expression() + 1) + ": "
                        + error.message().getString());
            }
            database = new hs_database_t(compiled.get(0));
        }
        require(hs_alloc_scratch(database, scratch));
        for (int i = 0; i < input.messages().size(); i++) {
            texts.put(input.messages().get(i), new BytePointer(searches.text(i).getBytes(UTF_8)));
        }
    }

    /** Returns whether its native library loads and runs on this machine. */
    static boolean isAvailable() {
        try {
            return hs_valid_platform() == 0;
        } catch (LinkageError missing) {
            return false;
        }
    }

    @Override
    public void match(byte[] message, Sink sink) throws IOException {
        BytePointer text = Objects.requireNonNull(texts.get(message));
        reporter.sink = sink;
        require(hs_scan(database, text, (int) text.limit(), 0, scratch, sink.isChecked() ? reporter : null, null));
    }

    @Override
    public String description() {
        return "version " + hs_version().getString().split(" ", 2)[0]
                + " in block mode, whose database lies outside the"
                + " heap and cannot change; spared parsing the message, and timed without reporting its matches";
    }

    @Override
    public void close() {
        hs_free_scratch(scratch);
        hs_free_database(database);
        reporter.close();
    }

    private static void require(int status) throws IOException {
        if (status != 0) {
            throw new IOException("Hyperscan failed with status " + status);
        }
    }
}
