package dev.tamis.toolkit.summary;

import com.carrotsearch.hppc.BitMixer;
import com.carrotsearch.hppc.LongArrayList;
import dev.tamis.engine.Settings;
import dev.tamis.engine.paths.LazyDfa;
import dev.tamis.engine.paths.Need;
import dev.tamis.engine.paths.PathNfa;
import dev.tamis.engine.paths.State;
import dev.tamis.engine.read.MessageReader;
import dev.tamis.engine.read.Overflow;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.tape.PathListener;
import dev.tamis.engine.tape.Recorder;
import dev.tamis.engine.tape.Tape;
import dev.tamis.engine.terms.TermExtractor;
import dev.tamis.engine.value.Now;
import dev.tamis.engine.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Hashes the values of tests of equality, in atoms and in messages alike: a message passes such an atom only if they
 * have a key in common. Keys are the same in every process. An instance belongs to one thread.
 */
public final class EqualityHashes {
    /** Each field costs every message that has it a look, and is watched for good. */
    private static final int MAX_FIELDS = 1_024;

    private final PathNfa nfa = new PathNfa();
    private final List<Field> fields = new ArrayList<>();
    private final Set<Field> watched = new HashSet<>();
    private final LongArrayList seeds = new LongArrayList();
    private final LazyDfa dfa;
    private final Tape tape;
    private final MessageReader reader;
    private final Recorder recorder;
    private final Now now;
    private final LongArrayList found = new LongArrayList();

    public EqualityHashes(Settings settings) {
        dfa = new LazyDfa(nfa, settings.tuning().automatonBytes());
        tape = new Tape(settings.messages().numberLength(), settings.tuning().tapeBytes());
        reader = new MessageReader(settings.messages());
        now = new Now(settings.clock());
        recorder = new Recorder(dfa, tape, new PathListener() {
            @Override
            public void reached(State state) {}

            @Override
            public void completed(int node, int[] facets) {
                collect(node, facets);
            }
        });
    }

    /** Returns a key for each value of an atom. Of one that is no equality, the keys only tell it from others. */
    public static long[] of(Atom atom) {
        long seed = hash(0, atom.field().name());
        if (atom.values() instanceof Intervals intervals) {
            long[] keys = new long[intervals.size()];
            Arrays.setAll(keys, i -> hash(seed, intervals.low(i)));
            return keys;
        }
        List<String> texts = ((TextSet) atom.values()).texts();
        long[] keys = new long[Math.max(1, texts.size())];
        Arrays.setAll(keys, i -> texts.isEmpty() ? seed : hash(seed, texts.get(i)));
        return keys;
    }

    /** Has later messages give their keys for the field of an equality, unless there is no room for another field. */
    public boolean watch(Field field) {
        if (watched.size() < MAX_FIELDS && watched.add(field)) {
            nfa.attachFacet(nfa.extend(field.path()), fields.size(), Need.VALUE);
            fields.add(field);
            seeds.add(hash(0, field.name()));
        }
        return watched.contains(field);
    }

    /** Returns the keys of a message in the watched fields, or throws {@link MalformedInput}. */
    public long[] of(Payload message) {
        if (fields.isEmpty()) {
            return new long[0];
        }
        try {
            dfa.begin(nfa.changes());
            recorder.record(message, reader);
            return found.toArray();
        } catch (Overflow e) {
            throw Overflow.refusal();
        } finally {
            tape.clear();
            found.elementsCount = 0;
        }
    }

    private void collect(int node, int[] facets) {
        Value value = tape.value(node);
        for (int i = 0; value != null && i < facets.length; i++) {
            TermExtractor extractor = fields.get(facets[i]).extractor();
            long seed = seeds.get(facets[i]);
            found.add(
                    extractor instanceof TermExtractor.Text text
                            ? hash(seed, value.text(text.reading()))
                            : hash(seed, ((TermExtractor.Scale) extractor).measure(value, now)));
        }
    }

    /** Adding zero makes a negative zero positive. */
    private static long hash(long seed, double number) {
        return BitMixer.mix64(seed + BitMixer.mix64(Double.doubleToLongBits(number + 0.0)));
    }

    private static long hash(long seed, String text) {
        long hash = seed;
        for (int i = 0; i < text.length(); i++) {
            hash = (hash ^ text.charAt(i)) * 0x100000001B3L;
        }
        return BitMixer.mix64(hash + text.length());
    }
}
