package dev.tamis.engine.regex;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.tamis.engine.table.Weighed;
import dev.tamis.engine.words.CharacterRoles;
import java.lang.ref.SoftReference;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An expression in RE2's syntax, compiled. It is thread-safe, and equal to another with the same source. */
public final class RegularExpression implements Weighed {
    /** The most symbols that an expression may have, with its repeats spelled out. */
    public static final long MAX_SYMBOLS = 200_000;

    /** Bounds the compiler's work on what has few symbols: repeats of groups, and wide ranges that ignore case. */
    private static final long MAX_WORK = 10 * MAX_SYMBOLS;

    private static final int FOLDED_FOR_AN_INSTRUCTION = 16;
    private static final int COMPILED_INSTRUCTION_BYTES = 64;

    /** For each character of the source: itself, and what it may be rewritten to. */
    private static final int SOURCE_BYTES = 40;

    /** Past so many bytes for each character of its source, a program is kept only while the heap has room for it. */
    private static final int BULKY_BYTES = 1_000;

    private final String source;
    private final long size;
    private final boolean seeksWords;
    private final boolean ignoresCase;
    private final long heapBytes;
    private final int programSize;
    private final AtomicInteger searches = new AtomicInteger();
    private volatile Supplier<@Nullable Pattern> plain = () -> null;
    private volatile Supplier<@Nullable Pattern> framed = () -> null;

    private RegularExpression(String source, List<Symbol> read, RegexCost cost, long size) {
        this.source = source;
        this.size = size;
        seeksWords = read.stream().anyMatch(Symbol::isWordBoundary);
        ignoresCase = read.stream().anyMatch(Symbol::caseless);
        heapBytes =
                (long) SOURCE_BYTES * source.length() + cost.bytes(1) + (seeksWords ? cost.bytes(FramedText.WIDTH) : 0);
        Pattern compiled = compilePlain(read);
        programSize = compiled.programSize();
        if (!isBulky()) {
            plain = keep(compiled);
        }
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
        if (cost.instructions(1) > Runtime.getRuntime().maxMemory() / COMPILED_INSTRUCTION_BYTES) {
            throw new IllegalArgumentException("the regular expression, repeats spelled out, is larger than the heap");
        }
        return build(source, read, cost);
    }

    private static long work(RegexCost cost) {
        return cost.instructions(1) + cost.folded() / FOLDED_FOR_AN_INSTRUCTION;
    }

    private static RegularExpression build(String source, List<Symbol> read, RegexCost cost) {
        try {
            return new RegularExpression(
                    source, read, cost, Math.max(cost.symbols(), work(cost) * MAX_SYMBOLS / MAX_WORK));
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

    /** Returns about how many steps a search may take for each character. */
    public long stepsForACharacter() {
        return (long) programSize * (seeksWords || ignoresCase ? FramedText.WIDTH : 1);
    }

    /** Returns the same expression with letter case ignored, or itself if that would be past a limit. */
    public RegularExpression ignoringCase() {
        try {
            return compile("(?i)" + source, Integer.MAX_VALUE);
        } catch (IllegalArgumentException tooLarge) {
            return this;
        }
    }

    /** Returns whether the text holds a match. A long run of optional parts may overflow the stack. */
    public boolean isFoundIn(CharSequence text) {
        boolean framing = (seeksWords || ignoresCase) && needsFrames(text.toString());
        Pattern pattern = framing ? framed() : plain();
        boolean crowded = searches.getAndIncrement() > 0;
        try {
            return pattern.matcher(framing ? new FramedText(text) : text).find();
        } finally {
            searches.decrementAndGet();
            if (crowded) {
                // RE2/J would keep the queues of every thread that ever searched at once.
                pattern.reset();
            }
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

    private boolean needsFrames(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= 0x80 && (seeksWords ? CharacterRoles.isInWord(text.codePointAt(i)) : OldLetters.includes(c))) {
                return true;
            }
        }
        return false;
    }

    private Pattern plain() {
        Pattern pattern = plain.get();
        if (pattern == null) {
            pattern = compilePlain(Symbol.of(source));
            plain = keep(pattern);
        }
        return pattern;
    }

    /** It is not kept for the old letters alone, which are too rare to be worth its room. */
    private Pattern framed() {
        Pattern pattern = framed.get();
        if (pattern == null) {
            pattern = Pattern.compile(Rewriting.framed(Symbol.of(source)));
            if (seeksWords) {
                framed = keep(pattern);
            }
        }
        return pattern;
    }

    private Pattern compilePlain(List<Symbol> read) {
        String rewritten = Rewriting.plain(read);
        return Pattern.compile(rewritten.equals(source) ? source : rewritten);
    }

    /** A few characters can spell out megabytes, which would fill the heap before anybody had counted them. */
    private boolean isBulky() {
        return heapBytes > (long) BULKY_BYTES * (source.length() + 8);
    }

    private Supplier<@Nullable Pattern> keep(Pattern pattern) {
        return isBulky() ? new SoftReference<>(pattern)::get : () -> pattern;
    }
}
