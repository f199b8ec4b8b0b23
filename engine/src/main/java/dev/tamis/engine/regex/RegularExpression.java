package dev.tamis.engine.regex;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.tamis.engine.table.Footprint;
import dev.tamis.engine.table.Weighed;
import java.lang.ref.SoftReference;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An expression in RE2's syntax, compiled. It is thread-safe, and equal to another with the same source. */
public final class RegularExpression implements Weighed {
    /** The most symbols that an expression may have, with its repeats spelled out. */
    public static final long MAX_SYMBOLS = 200_000;

    /** Bounds the compiler's work on what has few symbols: repeats of groups, and wide ranges that ignore case. */
    private static final long MAX_WORK = 10 * MAX_SYMBOLS;

    private static final int FOLDED_FOR_AN_INSTRUCTION = 16;
    private static final int COMPILED_INSTRUCTION_BYTES = 64;

    /** Past so many bytes for each character of its source, an automaton is kept only while the heap has room for it. */
    private static final int BULKY_BYTES = 1_000;

    private static final AtomicLong SERIALS = new AtomicLong();

    /** Lets a cache know the expression without keeping it. */
    final long serial = SERIALS.incrementAndGet();

    private final String source;
    private final long size;
    private final long heapBytes;
    private volatile Supplier<@Nullable Nfa> automaton = () -> null;

    private RegularExpression(String source, RegexCost cost) {
        this.source = source;
        size = Math.max(cost.symbols(), work(cost) * MAX_SYMBOLS / MAX_WORK);
        heapBytes = Footprint.of(source) + cost.bytes();
    }

    /** Throws an {@link IllegalArgumentException} with the cause if the expression is malformed or past a limit. */
    public static RegularExpression compile(String source, int maxNesting) {
        List<Symbol> read = Symbol.of(source);
        RegexCost cost = RegexCost.of(read);

        if (cost.symbols() > MAX_SYMBOLS || cost.nesting() > maxNesting) {
            throw new IllegalArgumentException(
                    "the regular expression is beyond the limit of %,d symbols, repeats spelled out, or %d levels"
                            .formatted(MAX_SYMBOLS, maxNesting));
        } else if (work(cost) > MAX_WORK) {
            throw new IllegalArgumentException("the regular expression repeats too many groups, or has too many"
                    + " wide ranges that ignore case, to compile within the limit of %,d steps".formatted(MAX_WORK));
        }
        return build(source, read, cost);
    }

    /** Compiles one that a broker has accepted before, perhaps under other limits. It only has to fit in the heap. */
    public static RegularExpression compileStored(String source) {
        List<Symbol> read = Symbol.of(source);
        RegexCost cost = RegexCost.of(read);
        if (cost.instructions() > Runtime.getRuntime().maxMemory() / COMPILED_INSTRUCTION_BYTES) {
            throw new IllegalArgumentException("the regular expression, repeats spelled out, is larger than the heap");
        }
        return build(source, read, cost);
    }

    private static long work(RegexCost cost) {
        return cost.instructions() + cost.folded() / FOLDED_FOR_AN_INSTRUCTION;
    }

    /** RE2/J is the judge of what is well formed, and has the words for what is not. */
    private static RegularExpression build(String source, List<Symbol> read, RegexCost cost) {
        try {
            Pattern.compile(read.stream().map(Symbol::abridged).collect(Collectors.joining()));
            return new RegularExpression(source, cost);
        } catch (PatternSyntaxException malformed) {
            throw new IllegalArgumentException(
                    "malformed regular expression: " + malformed.getDescription(), malformed);
        } catch (StackOverflowError tooLong) {
            throw new IllegalArgumentException("the regular expression is too intricate to compile", tooLong);
        }
    }

    /** Returns the most bytes of heap that the expression keeps once it has searched. */
    @Override
    public long heapBytes() {
        return heapBytes;
    }

    public String source() {
        return source;
    }

    /** Returns the number of its symbols, with repeats spelled out, or more if they are costly to compile. */
    public long size() {
        return size;
    }

    /** Parses it anew: a tree is many times the size of its source, and is seldom wanted. */
    public Regexp tree() {
        return RegexParser.parse(source);
    }

    /** Returns the same expression with letter case ignored, or itself if that would be past a limit. */
    public RegularExpression ignoringCase() {
        try {
            return compile("(?i)" + source, Integer.MAX_VALUE);
        } catch (IllegalArgumentException tooLarge) {
            return this;
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RegularExpression expression && source.equals(expression.source);
    }

    @Override
    public int hashCode() {
        return source.hashCode();
    }

    @Override
    public String toString() {
        return source;
    }

    /** Builds it at the first search. One that is built again is the same to the last instruction. */
    Nfa automaton() {
        Nfa kept = automaton.get();
        if (kept != null) {
            return kept;
        }
        Nfa built = new Nfa(tree());
        // A few characters can spell out megabytes, and those of a variable are counted only as text.
        boolean bulky = heapBytes > (long) BULKY_BYTES * (source.length() + 8);
        automaton = bulky ? new SoftReference<>(built)::get : () -> built;
        return built;
    }
}
