package dev.tamis.toolkit.summary;

import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.terms.TermExtractor;
import org.jspecify.annotations.Nullable;

/** The nodes at a path, seen through a term extractor. Its name tells it from all others, and is the same in every process. */
public final class Field implements Comparable<Field> {
    /** The latest field for each hash, so that boxes share their fields. Fields are immutable, so a race is harmless. */
    private static final @Nullable Field[] RECENT = new Field[1 << 10];

    private final Path path;
    private final TermExtractor extractor;
    private final String name;
    private final int bytes;

    private Field(Path path, TermExtractor extractor) {
        StringBuilder text = new StringBuilder().append(path.origin().name());
        int length = 0;
        for (Step step : path.steps()) {
            text.append(step.axis() == Step.Axis.CHILD ? "/" : "//")
                    .append(step.kind().name().charAt(0));
            appendCounted(step.namespace(), text);
            appendCounted(step.name(), text);
            length += 1 + (step.name() == null ? 1 : step.name().length());
        }
        if (extractor instanceof TermExtractor.Text seen) {
            text.append(' ').append(seen.cut()).append(' ').append(seen.reading());
        } else if (extractor instanceof TermExtractor.Quantity quantity) {
            text.append(' ').append(quantity.reading());
        } else if (extractor instanceof TermExtractor.Words words) {
            text.append(words.prefixes() ? " WORD_PREFIXES" : " WORDS")
                    .append(words.form().prose() ? " PROSE" : "")
                    .append(
                            words.form().stemmer() == null
                                    ? ""
                                    : " " + words.form().stemmer());
        } else {
            text.append(' ').append(extractor instanceof TermExtractor.Plain plain ? plain.name() : "DOUBLE");
        }
        this.path = path;
        this.extractor = extractor;
        name = text.toString();
        bytes = length;
    }

    static Field of(Path path, TermExtractor extractor) {
        int slot = (31 * path.hashCode() + extractor.hashCode()) & (RECENT.length - 1);
        Field field = RECENT[slot];
        if (field == null || !field.extractor.equals(extractor) || !field.path.equals(path)) {
            field = new Field(path, extractor);
            RECENT[slot] = field;
        }
        return field;
    }

    public String name() {
        return name;
    }

    Path path() {
        return path;
    }

    TermExtractor extractor() {
        return extractor;
    }

    /** Returns about how long the path is when written. */
    int bytes() {
        return bytes;
    }

    /** Returns about how much longer a test is for the functions that it must call. */
    int callBytes() {
        return extractor instanceof TermExtractor.Words words
                        && (words.prefixes() || !words.form().isPlain())
                ? 10
                : 0;
    }

    /** Returns whether the extractor sees whole values as text, so that a test of it is one of equality. */
    boolean isWholeText() {
        return extractor instanceof TermExtractor.Text text && text.cut() == TermExtractor.Cut.WHOLE;
    }

    @Override
    public int compareTo(Field other) {
        return this == other ? 0 : name.compareTo(other.name);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Field field && name.equals(field.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }

    private static void appendCounted(@Nullable String part, StringBuilder text) {
        if (part == null) {
            text.append('*');
        } else {
            text.append(part.length()).append(':').append(part);
        }
    }
}
