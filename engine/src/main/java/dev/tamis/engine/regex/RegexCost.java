package dev.tamis.engine.regex;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * What an expression will cost, at most. RE2/J spells repeats out and has no limit of its own, so a few nested ones would
 * fill the heap.
 *
 * @param characters the symbols that match a character, with repeats spelled out
 * @param operators the assertions, bars and uncounted repeats, likewise
 * @param joints the instructions that groups and counted repeats add, likewise
 * @param tableBytes the size of the classes, which repeats share
 * @param folded how many characters lie in case-blind ranges, each of which the compiler visits
 */
record RegexCost(long characters, long operators, long joints, long tableBytes, long folded, int nesting) {
    /** Counts stop here, far past every limit, and far from overflow. */
    private static final long CEILING = 1L << 40;

    private static final int MAX_REPEAT = 1_000;
    private static final int LAST_FOLDED = 0x1044F;

    /** An instruction takes 64 bytes with its literal, and up to 136 in the queues and threads of a search. */
    private static final int INSTRUCTION_BYTES = 200;

    private static final int PROGRAM_BYTES = 1_500;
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
        long tableBytes = 0;
        long folded = 0;
        int nesting = 0;
        for (Symbol symbol : symbols) {
            Size all = earlier.plus(last).times(1);
            switch (symbol.kind()) {
                case CHARACTER -> {
                    earlier = all;
                    last = new Size(1, 0, Rewriting.mayBecomeCaseless(symbol) ? 1 : 0);
                    tableBytes += tableBytes(symbol);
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
                case REPEAT -> last = repeated(last, symbol.text());
                case FLAGS -> {}
            }
        }
        Size all = outside.stream().reduce(earlier.plus(last), Size::plus);
        return new RegexCost(all.characters, all.operators, all.joints, tableBytes, folded, nesting);
    }

    long symbols() {
        return characters + operators;
    }

    /** Takes the number of instructions that read one character. */
    long instructions(int width) {
        return characters * width + operators + joints;
    }

    long bytes(int width) {
        return (long) PROGRAM_BYTES * width + INSTRUCTION_BYTES * instructions(width) + tableBytes;
    }

    private static Size repeated(Size once, String repeat) {
        if (!repeat.startsWith("{")) {
            return once.plus(new Size(0, 1, 1));
        }
        String[] bounds = repeat.substring(1, repeat.indexOf('}')).split(",", -1);
        int least = count(bounds[0]);
        int most = Math.max(1, bounds[bounds.length - 1].isEmpty() ? least : count(bounds[bounds.length - 1]));
        return once.times(most).plus(new Size(0, 0, Math.max(0, most - least) + 1));
    }

    private static int count(String digits) {
        return digits.length() > 4 ? MAX_REPEAT : Math.min(MAX_REPEAT, Integer.parseInt(digits));
    }

    private static long tableBytes(Symbol symbol) {
        long ranges = namedRanges(symbol.text(), 0);
        for (RegexSyntax.Member member : symbol.members()) {
            ranges += member.low() < 0
                    ? namedRanges(symbol.text(), member.start())
                    : 2 + (symbol.caseless() ? Math.min(MAX_RANGES, 3 * width(member)) : 0);
        }
        return ranges * RANGE_BYTES;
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
