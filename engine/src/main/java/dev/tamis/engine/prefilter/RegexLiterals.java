package dev.tamis.engine.prefilter;

import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.condition.ValueTest.Place;
import dev.tamis.engine.regex.Regexp;
import dev.tamis.engine.regex.Regexp.Assertion;
import dev.tamis.engine.value.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the literal text that every match of an expression holds: {@code ^ab+c(de|fg)} starts with {@code ab}, and holds
 * {@code bcde} or {@code bcfg}. Neighbouring parts that each list their matches are multiplied out while the list stays
 * short; any other part ends a literal.
 */
final class RegexLiterals {
    /** Each literal of a list may become a row of the index. */
    private static final int MAX_PRODUCT = 8;

    /** A class of more characters says too little to be listed. */
    private static final int MAX_CLASS = 4;

    private static final int MAX_COPIES = 8;

    /** Literals are not joined past this length, which keeps the work linear. No term is as long. */
    private static final int MAX_LENGTH = 256;

    private static final int MAX_DEPTH = 64;
    private static final List<Literal> EMPTY = List.of(new Literal(false, "", false));

    private final Path path;
    private final TextReading given;
    private final TextReading reading;

    /** Whether one ASCII character, anywhere, makes a term. Nearly every value has it, so it is the last resort. */
    private final boolean takesFaint;

    /** A text, and whether it must stand at the start or the end of the value. */
    private record Literal(boolean starts, String text, boolean ends) {
        /** Returns null if the two cannot follow each other. */
        @Nullable
        Literal then(Literal next) {
            return (ends && !next.text.isEmpty()) || (next.starts && !text.isEmpty())
                    ? null
                    : new Literal(starts || next.starts, text + next.text, ends || next.ends);
        }
    }

    /** What is known of a part: a list that has all its matches, or failing that, what they imply. */
    private record Known(@Nullable List<Literal> listed, Prefilter implied) {
        static final Known NOTHING = new Known(null, Prefilter.TRUE);

        static Known of(List<Literal> listed) {
            return new Known(listed, Prefilter.TRUE);
        }
    }

    private RegexLiterals(Path path, TextReading given, boolean caseless, boolean takesFaint) {
        this.path = path;
        this.takesFaint = takesFaint;
        this.given = given;
        reading = !caseless
                ? given
                : switch (given) {
                    case TEXT, STRING -> TextReading.CASELESS;
                    case PROSE -> TextReading.CASELESS_PROSE;
                    default -> given;
                };
    }

    static Prefilter of(Path path, ValueTest.Regex regex) {
        Regexp tree = regex.pattern().tree();
        // A flag is taken to hold throughout: where it does not, the result is merely weaker.
        boolean caseless = ignoresCase(tree, 0);
        Prefilter telling = new RegexLiterals(path, regex.reading(), caseless, false).impliedBy(tree);
        return telling != Prefilter.TRUE
                ? telling
                : new RegexLiterals(path, regex.reading(), caseless, true).impliedBy(tree);
    }

    private Prefilter impliedBy(Regexp tree) {
        return implied(read(tree, 0));
    }

    private static boolean ignoresCase(Regexp tree, int depth) {
        List<Regexp> parts = tree instanceof Regexp.Sequence sequence
                ? sequence.parts()
                : tree instanceof Regexp.Choice choice
                        ? choice.options()
                        : tree instanceof Regexp.Repeat repeat ? List.of(repeat.body()) : List.of();
        return tree instanceof Regexp.One one
                ? one.caseless()
                : depth < MAX_DEPTH && parts.stream().anyMatch(part -> ignoresCase(part, depth + 1));
    }

    private Known read(Regexp tree, int depth) {
        if (depth > MAX_DEPTH) {
            return Known.NOTHING;
        } else if (tree instanceof Regexp.One one) {
            return character(one);
        } else if (tree instanceof Assertion assertion) {
            return Known.of(
                    List.of(new Literal(assertion == Assertion.TEXT_START, "", assertion == Assertion.TEXT_END)));
        } else if (tree instanceof Regexp.Choice choice) {
            return either(choice.options().stream()
                    .map(option -> read(option, depth + 1))
                    .toList());
        }
        Run run = new Run();
        for (Regexp part : tree instanceof Regexp.Sequence sequence ? sequence.parts() : List.of(tree)) {
            if (part instanceof Regexp.Repeat repeat) {
                run.addCopies(read(repeat.body(), depth + 1), repeat.least(), repeat.most());
            } else {
                run.add(read(part, depth + 1));
            }
        }
        return run.end();
    }

    private Known character(Regexp.One one) {
        int[] listed = one.listed(MAX_CLASS);
        boolean folded = reading == TextReading.CASELESS || reading == TextReading.CASELESS_PROSE;
        boolean lowered = reading == TextReading.LOWER || reading == TextReading.UPPER;
        if (listed.length == 0 || (one.caseless() && !folded && !(lowered && hasTwoCasesAtMost(listed)))) {
            return Known.NOTHING;
        }
        return Known.of(IntStream.of(listed)
                .map(c -> folded && (one.caseless() || reading != given) ? Texts.caseless(c) : c)
                .map(c -> one.caseless() && lowered ? recased(c) : c)
                .distinct()
                .mapToObj(c -> new Literal(false, Character.toString(c), false))
                .toList());
    }

    /** The Kelvin sign is a third k, and the long s a third s. Letters beyond ASCII have more of those. */
    private boolean hasTwoCasesAtMost(int[] characters) {
        int third = reading == TextReading.LOWER ? 's' : 'k';
        return IntStream.of(characters).allMatch(c -> c < 0x80 && Character.toLowerCase(c) != third);
    }

    private int recased(int c) {
        return reading == TextReading.LOWER ? Character.toLowerCase(c) : Character.toUpperCase(c);
    }

    private Known either(List<Known> options) {
        List<Literal> all = new ArrayList<>();
        for (Known option : options) {
            if (option.listed == null) {
                return new Known(
                        null, Prefilter.any(options.stream().map(this::implied).toList()));
            }
            all.addAll(option.listed);
        }
        return Known.of(all);
    }

    private Prefilter implied(Known known) {
        List<Literal> listed = known.listed;
        if (listed == null) {
            return known.implied;
        }
        return Prefilter.any(listed.stream()
                .distinct()
                .filter(literal ->
                        listed.size() > MAX_PRODUCT || listed.stream().noneMatch(other -> isWithin(other, literal)))
                .map(this::atoms)
                .toList());
    }

    /** Returns whether a value that has the longer literal has the other, as {@code https} has {@code http}. */
    private static boolean isWithin(Literal other, Literal longer) {
        return !other.ends
                && other.text.length() < longer.text.length()
                && (other.starts
                        ? longer.starts && longer.text.startsWith(other.text)
                        : longer.text.contains(other.text));
    }

    private Prefilter atoms(Literal literal) {
        // XPath's string value may have blanks at its ends that the caseless reading lacks.
        String text = given == TextReading.STRING && reading != given ? Texts.trim(literal.text) : literal.text;
        if (!takesFaint && !literal.starts && !literal.ends && text.length() == 1 && text.charAt(0) < 0x80) {
            return Prefilter.TRUE;
        } else if (text.length() < literal.text.length()) {
            return Atoms.of(path, new ValueTest.Substring(reading, Place.ANYWHERE, text));
        } else if (literal.starts && literal.ends) {
            return Atoms.of(path, new ValueTest.TextIn(reading, Set.of(text)));
        }
        Place place = literal.starts ? Place.START : literal.ends ? Place.END : Place.ANYWHERE;
        return Atoms.of(path, new ValueTest.Substring(reading, place, text));
    }

    /** The parts of a sequence so far: what the earlier ones imply, and the matches of the latest. */
    private final class Run {
        private final List<Known> earlier = new ArrayList<>();
        private List<Literal> latest = EMPTY;

        void add(Known part) {
            List<Literal> next = part.listed;
            if (EMPTY.equals(next)) {
                return;
            } else if (next == null) {
                cut();
                earlier.add(part);
            } else if (joins(next)) {
                List<Literal> product = new ArrayList<>();
                for (Literal left : latest) {
                    for (Literal right : next) {
                        Literal joined = left.then(right);
                        if (joined != null) {
                            product.add(joined);
                        }
                    }
                }
                latest = product;
            } else {
                cut();
                latest = next;
            }
        }

        /** The first copies join what comes before them, and the last copy what comes after. */
        void addCopies(Known body, int least, int most) {
            if (least == 0 && most == 1 && body.listed != null) {
                add(either(List.of(Known.of(EMPTY), body)));
                return;
            }
            // Copies of a long body would multiply at each level of nesting.
            boolean brief = body.listed != null && body.listed.size() == 1 && length(body.listed) <= MAX_COPIES;
            int copies = Math.min(least, brief ? MAX_COPIES : 1);
            for (int i = 0; i < copies; i++) {
                add(body);
            }
            if (copies < most) {
                cut();
                latest = copies > 0 && brief ? Objects.requireNonNull(body.listed) : EMPTY;
            }
        }

        Known end() {
            if (earlier.isEmpty()) {
                return Known.of(latest);
            }
            cut();
            return new Known(
                    null,
                    Prefilter.all(earlier.stream()
                            .map(RegexLiterals.this::implied)
                            .distinct()
                            .toList()));
        }

        /** A long list takes on nothing but the anchors around it, so that it weighs no more than it is written. */
        private boolean joins(List<Literal> next) {
            return (long) latest.size() * next.size() <= MAX_PRODUCT
                    ? length(latest) + length(next) <= MAX_LENGTH
                    : isAnchor(latest) || (isAnchor(next) && !latest.get(0).ends && next.get(0).ends);
        }

        private void cut() {
            earlier.add(Known.of(latest));
            latest = EMPTY;
        }
    }

    private static boolean isAnchor(List<Literal> literals) {
        return literals.size() == 1 && literals.get(0).text.isEmpty();
    }

    private static int length(List<Literal> literals) {
        return literals.stream()
                .mapToInt(literal -> literal.text.length())
                .max()
                .orElse(0);
    }
}
