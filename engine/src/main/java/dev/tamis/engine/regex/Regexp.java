package dev.tamis.engine.regex;

import java.util.List;
import java.util.stream.IntStream;

/** A regular expression as a tree. Only whether it matches counts, so groups and lazy repeats leave no trace. */
public sealed interface Regexp {
    /** Matches one character. It is written as a literal, an escape or a class, and means the same wherever it stands. */
    record One(String written, boolean caseless) implements Regexp {
        /** Returns the code points that it names, case aside, or none if they are more than so many. */
        public int[] listed(int most) {
            if (!written.startsWith("[")) {
                int c = RegexSyntax.literal(written);
                return c < 0 ? new int[0] : new int[] {c};
            }
            List<RegexSyntax.Member> members = RegexSyntax.members(written, 0);
            long count = written.startsWith("[^") ? Integer.MAX_VALUE : 0;
            for (RegexSyntax.Member member : members) {
                count += member.low() < 0 ? Integer.MAX_VALUE : member.high() - member.low() + 1;
            }
            return count > most
                    ? new int[0]
                    : members.stream()
                            .flatMapToInt(member -> IntStream.rangeClosed(member.low(), member.high()))
                            .toArray();
        }
    }

    /** Matches a place between characters. */
    enum Assertion implements Regexp {
        TEXT_START,
        TEXT_END,
        LINE_START,
        LINE_END,
        WORD_EDGE,
        NO_WORD_EDGE;

        int bit() {
            return 1 << ordinal();
        }
    }

    /** Matches its parts one after the other. None of them is a sequence. */
    record Sequence(List<Regexp> parts) implements Regexp {}

    /** Matches any of two or more options. */
    record Choice(List<Regexp> options) implements Regexp {}

    /** Matches its body from {@code least} to {@code most} times. */
    record Repeat(Regexp body, int least, int most) implements Regexp {
        public static final int UNBOUNDED = Integer.MAX_VALUE;
    }
}
