package dev.tamis.toolkit.summary;

import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.terms.Lens;
import org.jspecify.annotations.Nullable;

/** The nodes at a path, seen through a lens. Its name tells it from all others, and is the same in every process. */
public final class Field implements Comparable<Field> {
    /** The latest field for each hash, so that boxes share their fields. Fields are immutable, so a race is harmless. */
    private static final @Nullable Field[] RECENT = new Field[1 << 10];

    private final Path path;
    private final Lens lens;
    private final String name;
    private final int bytes;

    private Field(Path path, Lens lens) {
        StringBuilder text = new StringBuilder().append(path.origin().name());
        int length = 0;
        for (Step step : path.steps()) {
            text.append(step.axis() == Step.Axis.CHILD ? "/" : "//")
                    .append(step.kind().name().charAt(0));
            appendCounted(step.namespace(), text);
            appendCounted(step.name(), text);
            length += 1 + (step.name() == null ? 1 : step.name().length());
        }
        if (lens instanceof Lens.Text seen) {
            text.append(' ').append(seen.cut()).append(' ').append(seen.reading());
        } else if (lens instanceof Lens.Quantity quantity) {
            text.append(' ').append(quantity.reading());
        } else if (lens instanceof Lens.Words words) {
            text.append(words.prefixes() ? " WORD_PREFIXES" : " WORDS")
                    .append(words.form().prose() ? " PROSE" : "")
                    .append(
                            words.form().stemmer() == null
                                    ? ""
                                    : " " + words.form().stemmer());
        } else {
            text.append(' ').append(lens instanceof Lens.Plain plain ? plain.name() : "DOUBLE");
        }
        this.path = path;
        this.lens = lens;
        name = text.toString();
        bytes = length;
    }

    static Field of(Path path, Lens lens) {
        int slot = (31 * path.hashCode() + lens.hashCode()) & (RECENT.length - 1);
        Field field = RECENT[slot];
        if (field == null || !field.lens.equals(lens) || !field.path.equals(path)) {
            field = new Field(path, lens);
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

    Lens lens() {
        return lens;
    }

    /** Returns about how long the path is when written. */
    int bytes() {
        return bytes;
    }

    /** Returns about how much longer a test is for the functions that it must call. */
    int callBytes() {
        return lens instanceof Lens.Words words
                        && (words.prefixes() || !words.form().isPlain())
                ? 10
                : 0;
    }

    /** Returns whether the lens sees whole values as text, so that a test of it is one of equality. */
    boolean isWholeText() {
        return lens instanceof Lens.Text text && text.cut() == Lens.Cut.WHOLE;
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
