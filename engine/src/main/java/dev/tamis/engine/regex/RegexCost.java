package dev.tamis.engine.regex;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What an expression will cost, at most. Its automaton spells repeats out, so a few nested ones would fill the heap.
 *
 * @param characters the symbols that match a character, with repeats spelled out
 * @param operators the assertions, bars and uncounted repeats, likewise
 * @param joints the instructions that groups and counted repeats add, likewise
 * @param tableBytes the size of the sets of characters, which repeats share
 * @param folded how many characters lie in case-blind ranges, each of which the compiler visits
 */
record RegexCost(long characters, long operators, long joints, long tableBytes, long folded, int nesting) {
    /** Counts stop here, far past every limit, and far from overflow. */
    private static final long CEILING = 1L << 40;

    private static final int LAST_FOLDED = 0x1044F;

    private static final int INSTRUCTION_BYTES = Nfa.WIDTH * Integer.BYTES;
    private static final int AUTOMATON_BYTES = 400;
    private static final int LITERAL_BYTES = 150;

    /** A class has a program of RE2/J's, and remembers its answers. */
    private static final int CLASS_BYTES = 2_500;

    private static final int RANGE_BYTES = 8;

    /** The largest of Unicode's classes has under 1,000 ranges, and folding a range adds fewer. */
    private static final int MAX_RANGES = 1_000;

    private static final Size NOTHING = new Size(0, 0, 0);

    private record Size(long characters, long operators, long joints) {
        Size plus(Size other) {
            return new Size(characters + other.characters, operators + other.operators, joints + other.joints);
        }

        Size times(int count) {
            return new Size(
                    Math.min(CEILING, characters * count),
                    Math.min(CEILING, operators * count),
                    Math.min(CEILING, joints * count));
        }
    }

    static RegexCost of(List<Symbol> symbols) {
        Deque<Size> outside = new ArrayDeque<>();
        // Within the innermost group: what a repeat would apply to, and all before that.
        Size last = NOTHING;
        Size earlier = NOTHING;
        Set<Symbol> seen = new HashSet<>();
        long tableBytes = 0;
        long folded = 0;
        int nesting = 0;
        for (Symbol symbol : symbols) {
            Size all = earlier.plus(last).times(1);
            switch (symbol.kind()) {
                case CHARACTER -> {
                    earlier = all;
                    last = new Size(1, 0, 0);
                    tableBytes += seen.add(symbol) ? tableBytes(symbol) : 0;
                    folded += folded(symbol);
                }
                case ASSERTION, BAR -> {
                    earlier = all;
                    last = new Size(0, 1, symbol.kind() == Symbol.Kind.BAR ? 1 : 0);
                }
                case OPEN -> {
                    outside.push(all);
                    nesting = Math.max(nesting, outside.size());
                    earlier = NOTHING;
                    last = NOTHING;
                }
                case CLOSE -> {
                    earlier = (outside.isEmpty() ? NOTHING : outside.pop()).plus(new Size(0, 0, 1));
                    last = all.plus(new Size(0, 0, 1));
                }
                case REPEAT -> last = repeated(last, symbol);
                case FLAGS -> {}
            }
        }
        Size all = outside.stream().reduce(earlier.plus(last), Size::plus);
        return new RegexCost(all.characters, all.operators, all.joints, tableBytes, folded, nesting);
    }

    long symbols() {
        return characters + operators;
    }

    long instructions() {
        return characters + operators + joints;
    }

    long bytes() {
        return AUTOMATON_BYTES + INSTRUCTION_BYTES * instructions() + tableBytes;
    }

    private static Size repeated(Size once, Symbol repeat) {
        if (!repeat.text().startsWith("{")) {
            return once.plus(new Size(0, 1, 1));
        }
        int least = Math.min(Symbol.MAX_REPEAT, repeat.least());
        int most = repeat.most() == Regexp.Repeat.UNBOUNDED ? least : Math.min(Symbol.MAX_REPEAT, repeat.most());
        return once.times(Math.max(1, most)).plus(new Size(0, 0, Math.max(0, most - least) + 1));
    }

    private static long tableBytes(Symbol symbol) {
        if (!symbol.text().equals(".") && RegexSyntax.literal(symbol.text()) >= 0) {
            return LITERAL_BYTES;
        }
        long ranges = namedRanges(symbol.text(), 0);
        for (RegexSyntax.Member member : symbol.members()) {
            ranges += member.low() < 0
                    ? namedRanges(symbol.text(), member.start())
                    : 2 + (symbol.caseless() ? Math.min(MAX_RANGES, 3 * width(member)) : 0);
        }
        return CLASS_BYTES + 2L * symbol.text().length() + ranges * RANGE_BYTES;
    }

    private static int namedRanges(String text, int at) {
        return text.regionMatches(true, at, "\\p", 0, 2) ? MAX_RANGES : text.length() > 1 ? 10 : 0;
    }

    private static long folded(Symbol symbol) {
        return symbol.caseless()
                ? symbol.members().stream().mapToLong(RegexCost::width).sum()
                : 0;
    }

    private static int width(RegexSyntax.Member member) {
        return Math.max(0, Math.min(LAST_FOLDED, member.high()) - member.low() + 1);
    }
}
