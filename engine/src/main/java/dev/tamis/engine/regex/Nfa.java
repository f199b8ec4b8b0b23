package dev.tamis.engine.regex;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.regex.Regexp.Assertion;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/**
 * An expression as Thompson's automaton, with its repeats spelled out. Immutable.
 *
 * <p>An instruction is three ints: what it does, where it leads, and an argument. It is named by the offset of the first.
 */
final class Nfa {
    static final int WIDTH = 3;

    /** Takes a character of the set that its argument numbers. */
    static final int CHARACTER = -1;

    /** Goes on if the assertion with its argument's bit holds. */
    static final int ASSERT = -2;

    static final int MATCH = -3;

    /**
     * Also leads to its argument. So does any number above: it marks the forks before the optional copies of one counted
     * repeat. Of two such forks the later has more copies left, and so matches all that the earlier does.
     */
    static final int FORK = 0;

    final int[] code;
    final CharSet[] sets;
    final int start;

    /** Whether a match can only begin where the text does. */
    final boolean anchored;

    /** For each ASCII character, a number that it shares with those that no instruction tells it from. */
    final byte[] classes = new byte[CharSet.ASCII];

    final int classCount;
    private final int assertions;

    Nfa(Regexp tree) {
        Builder builder = new Builder();
        start = builder.add(tree, builder.emit(MATCH, 0, 0));
        code = builder.code.toArray();
        sets = builder.sets.keySet().stream().map(CharSet::of).toArray(CharSet[]::new);
        assertions = builder.assertions;
        anchored = isAnchored(tree);
        int count = divide(1, c -> neighbour(c).ordinal());
        for (CharSet set : sets) {
            count = divide(count, c -> set.has(c) ? 1 : 0);
        }
        classCount = count;
    }

    /** Returns what the assertions here need to remember of a character: states that differ in no more are one. */
    Neighbour neighbour(int c) {
        return (assertions & ~(Assertion.TEXT_START.bit() | Assertion.TEXT_END.bit())) == 0
                ? Neighbour.OTHER
                : Neighbour.of(c);
    }

    boolean hasAssertions() {
        return assertions != 0;
    }

    /** Splits the classes by a small number that each character has, and returns how many there are then. */
    private int divide(int count, IntUnaryOperator kind) {
        int[] renamed = new int[count * Neighbour.values().length];
        Arrays.fill(renamed, -1);
        int found = 0;
        for (int c = 0; c < classes.length; c++) {
            int pair = kind.applyAsInt(c) * count + classes[c];
            renamed[pair] = renamed[pair] < 0 ? found++ : renamed[pair];
            classes[c] = (byte) renamed[pair];
        }
        return found;
    }

    private static boolean isAnchored(Regexp tree) {
        if (tree instanceof Regexp.Choice choice) {
            return choice.options().stream().allMatch(Nfa::isAnchored);
        }
        return tree instanceof Regexp.Sequence sequence
                ? sequence.parts().stream().anyMatch(Nfa::isAnchored)
                : tree == Assertion.TEXT_START;
    }

    /** Writes from the end backwards, so that each instruction knows what follows it. */
    private static final class Builder {
        final IntArrayList code = new IntArrayList();
        final Map<Regexp.One, Integer> sets = new LinkedHashMap<>();
        int assertions;
        private int repeats;

        /** Returns the instruction that matches the tree and then goes on at the given one. */
        int add(Regexp tree, int then) {
            if (tree instanceof Regexp.One one) {
                return emit(CHARACTER, then, sets.computeIfAbsent(one, first -> sets.size()));
            } else if (tree instanceof Assertion assertion) {
                assertions |= assertion.bit();
                return emit(ASSERT, then, assertion.bit());
            } else if (tree instanceof Regexp.Repeat repeat) {
                return addRepeat(repeat, then);
            } else if (tree instanceof Regexp.Choice choice) {
                int first = add(choice.options().get(0), then);
                for (Regexp option :
                        choice.options().subList(1, choice.options().size())) {
                    first = emit(FORK, add(option, then), first);
                }
                return first;
            }
            List<Regexp> parts = ((Regexp.Sequence) tree).parts();
            int first = then;
            for (int i = parts.size() - 1; i >= 0; i--) {
                first = add(parts.get(i), first);
            }
            return first;
        }

        int emit(int operation, int then, int argument) {
            code.add(operation, then, argument);
            return code.size() - WIDTH;
        }

        private int addRepeat(Regexp.Repeat repeat, int then) {
            int first = then;
            int required = repeat.least();
            if (repeat.most() == Regexp.Repeat.UNBOUNDED) {
                int loop = emit(FORK, then, then);
                int body = add(repeat.body(), loop);
                code.set(loop + 1, body);
                first = required-- > 0 ? body : loop;
            } else {
                int mark = ++repeats;
                for (int copies = required; copies < repeat.most(); copies++) {
                    first = emit(mark, add(repeat.body(), first), then);
                }
            }
            for (int i = 0; i < required; i++) {
                first = add(repeat.body(), first);
            }
            return first;
        }
    }
}
