package dev.tamis.engine.variables;

import com.carrotsearch.hppc.BitMixer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The names in a context, in order. Contexts with the same names mostly share one of these, so it stays in cache. */
final class VariableNames {
    static final VariableNames NONE = new VariableNames(List.of());

    /** The latest for each hash. A race only loses some sharing. */
    private static final @Nullable VariableNames[] RECENT = new VariableNames[256];

    private static final int MAX_SHARED_CHARACTERS = 1_024;

    /** The table is at most half full, so only names that were made to collide lie so far from their hash's place. */
    private static final int LONGEST_PROBE = 512;

    private final List<String> names;
    private final int characters;
    /** Each name at or after the place of its hash, with its position in the list. */
    private final @Nullable String[] keys;

    private final int[] positions;

    private VariableNames(List<String> given) {
        // Conditions intern theirs too, so a look-up seldom compares characters.
        names = given.stream().map(String::intern).toList();
        characters = names.stream().mapToInt(String::length).sum();
        keys = new String[Integer.highestOneBit(names.size() + 1) * 4];
        positions = new int[keys.length];
        for (int position = 0; position < names.size(); position++) {
            int at = placeOf(names.get(position));
            if (((at - homeOf(names.get(position))) & (keys.length - 1)) > LONGEST_PROBE) {
                throw new IllegalArgumentException("too many names have one hash code");
            }
            keys[at] = names.get(position);
            positions[at] = position;
        }
    }

    static VariableNames of(List<String> names) {
        int at = BitMixer.mix32(names.hashCode()) & (RECENT.length - 1);
        VariableNames recent = RECENT[at];
        if (recent != null && recent.names.equals(names)) {
            return recent;
        }
        VariableNames fresh = new VariableNames(names);
        if (fresh.characters <= MAX_SHARED_CHARACTERS) {
            RECENT[at] = fresh;
        }
        return fresh;
    }

    List<String> list() {
        return names;
    }

    int characters() {
        return characters;
    }

    /** Returns the name's position, or -1. */
    int find(String name) {
        int at = placeOf(name);
        return keys[at] == null ? -1 : positions[at];
    }

    private int homeOf(String name) {
        return BitMixer.mixPhi(name.hashCode()) & (keys.length - 1);
    }

    private int placeOf(String name) {
        int mask = keys.length - 1;
        int at = homeOf(name);
        for (String key = keys[at]; key != null && !key.equals(name); key = keys[at]) {
            at = (at + 1) & mask;
        }
        return at;
    }
}
