package dev.tamis.engine.property;

import dev.tamis.engine.oracle.Dice;
import dev.tamis.engine.oracle.Filter;
import dev.tamis.engine.oracle.Term;
import java.util.List;
import java.util.Map;

/** Crowds that test text. */
final class TextCrowds {
    private TextCrowds() {}

    /** One kind of test on the field {@code t}, whose values are strung together from a few pieces. */
    private abstract static class Strings extends Crowd {
        final RandomPatterns patterns = new RandomPatterns(dice, this::text);
        private final List<String> pieces;
        private final int longest;

        Strings(Dice dice, int longest, List<String> pieces) {
            super(dice);
            this.pieces = pieces;
            this.longest = longest;
        }

        abstract Filter.Check check();

        final String text() {
            return dice.joined(1, longest, "", () -> dice.pick(pieces));
        }

        @Override
        Filter filter() {
            return switch (dice.below(8)) {
                case 0 -> new Filter.Or(List.of(test(), test()));
                case 1 -> Filter.and(test(), test());
                case 2, 3 -> perhapsOnSite(test());
                default -> test();
            };
        }

        Filter test() {
            Term subject = dice.oneIn(12) ? Term.call(dice.oneOf("lower", "upper"), Term.path("t")) : Term.path("t");
            return new Filter.Test(subject, check(), dice.oneIn(20));
        }

        @Override
        Map<String, List<String>> fields(boolean shifted) {
            return Map.of("site", site(shifted), "t", dice.several(1, 4, () -> shifted ? text() + text() : text()));
        }
    }

    /** Order by code point, which differs from UTF-16's, also after a long common start. Aa and BB hash alike. */
    static final class Order extends Strings {
        Order(Dice dice) {
            super(dice, 3, List.of("Aa", "BB", "B", "aaaaaaaaa", "", "é", "\uFFFD", "😀"));
        }

        @Override
        Filter.Check check() {
            return new Filter.Compare("=", new Term.Text(text()));
        }

        @Override
        Filter test() {
            String stem = text();
            return dice.oneIn(4)
                    ? super.test()
                    : bounded(Term.path("t"), new Term.Text(stem), new Term.Text(stem + text()));
        }
    }

    static final class Kinds extends Strings {
        Kinds(Dice dice) {
            super(dice, 5, List.of("A", "A", "B", "/", "/", " > ", " "));
        }

        @Override
        Filter.Check check() {
            return new Filter.KindOf(dice.oneOf("A", "B", "A", "")
                    + (dice.oneIn(4) ? "/" : dice.joined(1, 2, "", () -> dice.oneOf("A", "B", "/", " > ", " "))));
        }
    }

    /** Prefixes, suffixes and substrings that overlap one another. */
    static final class Likes extends Strings {
        Likes(Dice dice) {
            super(dice, 6, List.of("a", "b", "ab", "abc", "%", "_", "😀", "A"));
        }

        @Override
        Filter.Check check() {
            return patterns.like(false);
        }
    }

    /** Parts longer than a term, in texts longer than a scan takes at a time. */
    static final class LongLikes extends Strings {
        LongLikes(Dice dice) {
            super(dice, 12, List.of("a", "ab", "é", "abcdefgh", "ab".repeat(15), "b".repeat(61)));
        }

        @Override
        Filter.Check check() {
            String text = text();
            int from = dice.oneIn(3) ? 0 : dice.below(text.length());
            String part = text.substring(from, Math.min(text.length(), from + dice.between(1, 140)));
            return new Filter.Like(dice.oneOf("%", "%", "") + part + dice.oneOf("%", "%", ""), "", false);
        }
    }

    /** Letters whose cases do not pair off, or change length. */
    static final class CaselessLikes extends Strings {
        CaselessLikes(Dice dice) {
            super(
                    dice,
                    4,
                    List.of(
                            "s", "S", "ſ", "ß", "ẞ", "k", "\u212A", "σ", "ς", "Σ", "i", "I", "İ", "ı", "ǅ", "𐐀",
                            "𐐨"));
        }

        @Override
        Filter.Check check() {
            return patterns.like(!dice.oneIn(8));
        }
    }

    static final class Regexes extends Strings {
        Regexes(Dice dice) {
            super(dice, 5, List.of("ab", "abc", "b", "c", "ks", "\u212A", "ſ", "AB", ".", "|", "1", " ", "\n", "😀"));
        }

        @Override
        Filter.Check check() {
            return patterns.regex();
        }
    }

    static final class Phrases extends Strings {
        Phrases(Dice dice) {
            super(
                    dice,
                    7,
                    List.of(
                            "cat ", "cat ", "nap ", "Cat", "s", " ", "-", "\u00A0", "–", "c++", "’", "'", "ß", "ss",
                            "é", "e\u0301", "ﬁ", "fi", "東", "京", "カ", "ก", "7", "Σ", "कि", "𐐀", ", "));
        }

        @Override
        Filter.Check check() {
            Filter.Contains whole = patterns.phrase();
            return switch (dice.below(6)) {
                case 0 -> new Filter.Prefix(new Term.Text(whole.phrase()));
                case 1 -> new Filter.Stems(new Term.Text(whole.phrase()), new Term.Text("en"));
                default -> whole;
            };
        }

        @Override
        Filter test() {
            return dice.oneIn(4) ? Filter.test(Term.path(), check()) : super.test();
        }
    }

    /** Long lists on two fields at once, whose product would be too large to index. */
    static final class Lists extends Crowd {
        Lists(Dice dice) {
            super(dice);
        }

        @Override
        Filter filter() {
            return perhapsOnSite(dice.oneIn(2) ? in("a") : Filter.and(in("a"), in("b")));
        }

        private Filter in(String field) {
            boolean mixed = dice.oneIn(4);
            List<Term> list = dice.several(
                    1,
                    dice.oneIn(40) ? 300 : 12,
                    () -> mixed && dice.oneIn(2) ? new Term.Text(value(60)) : Term.number(value(60)));
            return new Filter.Test(Term.path(field), new Filter.In(list), dice.oneIn(15));
        }

        @Override
        Map<String, List<String>> fields(boolean shifted) {
            return Map.of(
                    "site",
                    site(shifted),
                    "a",
                    values(() -> value(shifted ? 2 : 60)),
                    "b",
                    dice.several(0, 8, () -> value(60)));
        }

        private String value(int bound) {
            return dice.below(bound) + dice.oneOf("", "", ".0");
        }
    }
}
