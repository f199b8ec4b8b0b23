package dev.tamis.engine.language.pattern;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Condition.Constant;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Joins fields that must all be met, so that those under one key are met by one and the same item of an array there.
 *
 * <p>Event Ruler takes the fields in the order of their names. A value that it accepts settles the items that it lies
 * in, and an absent field must be absent from the items settled so far. So beside {@code a.x = 1}, {@code a.y} must be
 * absent from that one item, but {@code a.w} from them all. That is why a {@link Way} leaves its leading absences to
 * the nearest key above whose item is settled.
 */
final class Nest {
    private final String key;
    /** By name, and with a dot after it if it is no field: the order of the whole names. */
    private final SortedMap<String, Nest> members = new TreeMap<>();

    private @Nullable PatternField field;

    /**
     * One way for the fields under a key to be met with at least one value. Both conditions start at the key's object.
     *
     * @param spoiler holds if a field that comes before the first value is not absent after all
     */
    private record Way(Condition spoiler, Condition values) {}

    /**
     * All the ways for the fields under a key to be met.
     *
     * @param spoiler holds unless every field is absent; {@code TRUE} if some field may not be
     */
    private record Ways(List<Way> withValues, Condition spoiler) {
        /** Returns the condition at an object that is settled. */
        Condition any() {
            List<Condition> options = new ArrayList<>();
            withValues.forEach(way -> options.add(Condition.and(way.values(), Condition.not(way.spoiler()))));
            options.add(Condition.not(spoiler));
            return Condition.or(options);
        }
    }

    private Nest(String key) {
        this.key = key;
    }

    static Condition of(List<PatternField> fields, GrowthLimit growth) {
        Nest root = new Nest("");
        fields.forEach(root::add);
        List<Condition> parts = new ArrayList<>();
        if (fields.stream().allMatch(PatternField::mayBeAbsent)) {
            // XML lacks every field, and must not match for that.
            parts.add(Condition.some(Path.of(PathOrigin.EVENT), Constant.TRUE));
        }
        root.members
                .values()
                .forEach(member ->
                        parts.add(member.ways(PathOrigin.EVENT, growth).any()));
        return Condition.and(parts);
    }

    private void add(PatternField added) {
        String[] keys = added.keys();
        Nest nest = this;
        for (int i = 0; i < keys.length; i++) {
            nest = nest.members.merge(
                    keys[i] + (i + 1 < keys.length ? "." : ""), new Nest(keys[i]), (old, unused) -> old);
        }
        nest.field = added;
    }

    private Ways ways(PathOrigin origin, GrowthLimit growth) {
        Path path = Path.of(origin, PatternField.step(key));
        if (field != null) {
            return new Ways(
                    field.accepts() == Constant.FALSE
                            ? List.of()
                            : List.of(new Way(Constant.FALSE, within(path, field.accepts()))),
                    field.mayBeAbsent() ? within(path, Choices.HAS_VALUE) : Constant.TRUE);
        }
        List<Ways> inner = members.values().stream()
                .map(member -> member.ways(PathOrigin.HERE, growth))
                .toList();
        List<Condition> settled = inner.stream().map(Ways::any).toList();
        List<Way> ways = new ArrayList<>();
        List<Condition> spoilers = new ArrayList<>();
        for (int first = 0; first < inner.size(); first++) {
            for (Way way : inner.get(first).withValues()) {
                Condition rest = Condition.and(settled.subList(first + 1, settled.size()));
                Way outer = new Way(
                        within(path, Condition.or(Condition.or(spoilers), way.spoiler())),
                        within(path, Condition.and(way.values(), rest)));
                if (!ways.isEmpty()) {
                    growth.add(outer.spoiler());
                    growth.add(outer.values());
                }
                ways.add(outer);
            }
            if (inner.get(first).spoiler() == Constant.TRUE) {
                return new Ways(ways, Constant.TRUE);
            }
            spoilers.add(inner.get(first).spoiler());
        }
        return new Ways(ways, within(path, Condition.or(spoilers)));
    }

    /** Gives each option a path of its own, which the index answers without a residual condition. */
    private static Condition within(Path path, Condition condition) {
        return condition instanceof Condition.Or or
                ? Condition.or(or.parts().stream()
                        .map(option -> Condition.some(path, option))
                        .toList())
                : Condition.some(path, condition);
    }
}
