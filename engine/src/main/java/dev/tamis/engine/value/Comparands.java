package dev.tamis.engine.value;

import dev.tamis.engine.condition.Comparison.Reading;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.TextReading;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The values on the other side of a comparison, sorted, so that two long arrays do not cost their product. */
public final class Comparands {
    private static final Comparator<Value> BY_TIME =
            Comparator.comparing(value -> Objects.requireNonNull(value.time()));
    private static final Comparator<Value> BY_NUMBER =
            Comparator.comparing(value -> Objects.requireNonNull(value.decimal()));
    private static final Comparator<Value> BY_TRUTH = Comparator.comparing(value -> value.text(TextReading.LOWER));
    private static final Comparator<Value> BY_DATE =
            Comparator.comparing(value -> value.text(TextReading.DATE), Texts.BY_CODE_POINT);
    private static final Comparator<Value> BY_TEXT =
            Comparator.comparing(value -> value.text(TextReading.TEXT), Texts.BY_CODE_POINT);

    private final List<Value> values;
    private final Relation relation;
    private final Reading reading;
    /** For each look that a subject can have: the values that share it, and the rest, which compare as text. */
    private final Map<Reading, List<Group>> groups = new EnumMap<>(Reading.class);

    /** The same for a subject that is a JSON string, and looks like a number, in an equality. */
    private @Nullable List<Group> forNumerals;

    private Comparands(List<Value> values, Relation relation, Reading reading) {
        this.values = values;
        this.relation = relation;
        this.reading = reading;
    }

    /** Drops the subjects that stand in the relation to none of the others. */
    public static void keepMeeting(List<Value> subjects, Relation relation, Reading reading, List<Value> others) {
        Map<Reading, List<Value>> byImposed = new EnumMap<>(Reading.class);
        for (Value other : others) {
            byImposed
                    .computeIfAbsent(first(reading, other.imposes(relation)), none -> new ArrayList<>())
                    .add(other);
        }
        Map<Reading, List<Comparands>> bySubject = new EnumMap<>(Reading.class);
        subjects.removeIf(subject -> {
            List<Comparands> groups = bySubject.computeIfAbsent(subject.imposes(relation), imposed -> {
                List<Comparands> made = new ArrayList<>(byImposed.size());
                byImposed.forEach(
                        (theirs, values) -> made.add(new Comparands(values, relation, first(imposed, theirs))));
                return made;
            });
            for (Comparands group : groups) {
                if (group.areMetBy(subject)) {
                    return false;
                }
            }
            return true;
        });
    }

    private static Reading first(Reading one, Reading other) {
        return one.compareTo(other) <= 0 ? one : other;
    }

    private boolean areMetBy(Value subject) {
        for (Group group : groupsOf(subject)) {
            if (group.isMetBy(subject, relation)) {
                return true;
            }
        }
        return false;
    }

    private List<Group> groupsOf(Value subject) {
        Reading look = readingOf(subject);
        if (look != Reading.NUMBER || !isInferredEquality() || subject.sort() != Value.Sort.STRING) {
            return groups.computeIfAbsent(look, absent -> groupsFor(look, other -> true));
        } else if (forNumerals == null) {
            forNumerals = groupsFor(look, other -> other.sort() != Value.Sort.STRING);
        }
        return forNumerals;
    }

    private boolean isInferredEquality() {
        return reading == Reading.INFERRED && relation == Relation.EQUAL;
    }

    private List<Group> groupsFor(Reading look, Predicate<Value> mayShareIt) {
        Group alike = new Group(look);
        Group unlike = new Group(Reading.TEXT);
        for (Value value : values) {
            (readingOf(value) == look && mayShareIt.test(value) ? alike : unlike).add(value);
        }
        return List.of(alike, unlike);
    }

    private Reading readingOf(Value value) {
        if (reading != Reading.INFERRED) {
            return reading;
        } else if (value.decimal() != null && !(isInferredEquality() && value.sort() == Value.Sort.TEXT)) {
            return Reading.NUMBER;
        }
        boolean isTime = (relation != Relation.EQUAL
                        && (value.time() != null || Times.isAmbiguous(value.text(TextReading.TEXT))))
                || Times.hasTimeOfDay(value.text(TextReading.TEXT));
        return isTime ? Reading.TIME : Reading.TEXT;
    }

    private static final class Group {
        private final Reading reading;
        private final Comparator<Value> order;
        private final NavigableSet<Value> sorted;

        Group(Reading reading) {
            this.reading = reading;
            order = switch (reading) {
                case TIME -> BY_TIME;
                case NUMBER -> BY_NUMBER;
                case BOOLEAN -> BY_TRUTH;
                case DATE -> BY_DATE;
                case VERBATIM, TEXT, INFERRED -> BY_TEXT;
            };
            sorted = new TreeSet<>(order);
        }

        void add(Value value) {
            if (canRead(value)) {
                sorted.add(value);
            }
        }

        boolean isMetBy(Value subject, Relation relation) {
            if (sorted.isEmpty() || !canRead(subject)) {
                return false;
            }
            return switch (relation) {
                case EQUAL -> sorted.contains(subject);
                case LESS, AT_MOST -> relation.accepts(order.compare(subject, sorted.last()));
                case GREATER, AT_LEAST -> relation.accepts(order.compare(subject, sorted.first()));
            };
        }

        private boolean canRead(Value value) {
            return switch (reading) {
                case TIME -> value.time() != null;
                case NUMBER -> value.decimal() != null;
                case BOOLEAN -> Set.of("true", "false").contains(value.text(TextReading.LOWER));
                case DATE -> !Times.hasYearLast(value.text(TextReading.TEXT));
                case VERBATIM, TEXT, INFERRED -> true;
            };
        }
    }
}
