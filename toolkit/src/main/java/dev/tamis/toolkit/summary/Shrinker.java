package dev.tamis.toolkit.summary;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a set of boxes smaller to write, at the least cost in messages let through.
 *
 * <p>It first makes the merges that lose nothing. Then it works in rounds: it prices every move (merge two neighbours
 * of one shape, close some gaps between intervals, drop an atom) by the {@link Odds} added for each byte saved, and
 * makes the cheapest few. A round costs {@code n log n} and removes a share of the bytes, so all of them cost a small
 * multiple of the first. Every move replaces boxes by one that covers them.
 */
public final class Shrinker {
    /** How many of the boxes that follow one in {@link BoxOrder} it may merge with. */
    private static final int WINDOW = 3;

    /** Further than this many times over the budget, rounds are greedier. */
    private static final int FAR = 4;

    /** In those rounds, a shape with this many boxes has merges enough, and its other moves are not priced. */
    private static final int CROWD = 16;

    private static final Comparator<Move> BY_PRICE = Comparator.comparingDouble(Move::price);

    private final Odds odds;
    private List<Entry> entries = List.of();
    private long bytes;

    /** A box with the odds of each of its atoms. */
    private final class Entry {
        final Box box;
        final double[] sides;
        final double volume;
        final int bytes;
        boolean replaced;
        /** The cheapest move on this box alone, once it is known. Most boxes last for many rounds. */
        @Nullable
        Move widening;

        Entry(Box box) {
            this.box = box;
            sides = new double[box.atoms().size()];
            double product = 1;
            for (int i = 0; i < sides.length; i++) {
                sides[i] = odds.of(box.atoms().get(i));
                product *= sides[i];
            }
            volume = product;
            bytes = box.bytes();
        }
    }

    /** Replaces one entry, or two. */
    private record Move(double price, Entry first, Entry second, Entry result) {}

    /** Takes the boxes with their repeats, which tell what is popular. Their order does not matter. */
    public Shrinker(Collection<Box> boxes) {
        odds = new Odds(boxes);
        entries = mergeExactly(boxes.stream().sorted().toList());
        bytes = sumOfBytes();
    }

    public List<Box> boxes() {
        return entries.stream().map(entry -> entry.box).toList();
    }

    /** Returns about how long the boxes are when written. */
    public long bytes() {
        return bytes;
    }

    /** Goes on from where it is until the boxes fit. One box that passes everything always does. */
    public Shrinker shrinkTo(long budget) {
        while (bytes > Math.max(0, budget)) {
            round(budget);
        }
        return this;
    }

    private void round(long budget) {
        boolean far = bytes > FAR * budget;
        List<Move> moves = new ArrayList<>();
        for (List<Entry> alike : byShape(entries, entry -> entry.box)) {
            if (!far || alike.size() < CROWD) {
                alike.forEach(entry -> moves.add(wideningOf(entry)));
            }
            for (List<Entry> order : BoxOrder.orders(alike, entry -> entry.box, odds)) {
                addMerges(order, far ? 1 : WINDOW, moves);
            }
        }
        moves.sort(BY_PRICE);
        List<Entry> next = new ArrayList<>();
        boolean reshaped = false;
        for (Move move : moves.subList(0, Math.max(1, Math.min(moves.size(), entries.size() * (far ? 3 : 1) / 4)))) {
            if (bytes > budget && !move.first.replaced && !move.second.replaced) {
                move.first.replaced = true;
                move.second.replaced = true;
                bytes += move.result.bytes - move.first.bytes - (move.first == move.second ? 0 : move.second.bytes);
                reshaped |= move.first == move.second;
                next.add(move.result);
            }
        }
        entries.stream().filter(entry -> !entry.replaced).forEach(next::add);
        entries = next;
        if (reshaped) {
            entries = mergeExactly(boxes());
        }
        bytes = sumOfBytes();
    }

    private Move wideningOf(Entry entry) {
        if (entry.widening == null) {
            entry.widening = wider(entry.box).stream()
                    .map(Entry::new)
                    .map(result -> new Move(
                            (result.volume - entry.volume) / Math.max(1, entry.bytes - result.bytes),
                            entry,
                            entry,
                            result))
                    .min(BY_PRICE)
                    .orElseThrow();
        }
        return entry.widening;
    }

    private List<Box> wider(Box box) {
        List<Box> wider = new ArrayList<>();
        for (int i = 0; i < box.atoms().size(); i++) {
            Atom atom = box.atoms().get(i);
            boolean last = box.atoms().size() == 1 && !atom.isPresence();
            wider.add(last ? Box.of(Atom.presence(atom.field().path())) : box.without(i));
            if (atom.values() instanceof Intervals intervals && intervals.size() > 1) {
                wider.add(box.with(
                        i, atom.with(intervals.closedTo(intervals.size() * 7 / 8, odds.positions(atom.field())))));
            }
        }
        return wider;
    }

    private void addMerges(List<Entry> order, int window, List<Move> moves) {
        for (int i = 0; i < order.size(); i++) {
            for (int j = i + 1; j <= i + window && j < order.size(); j++) {
                Entry first = order.get(i);
                Entry second = order.get(j);
                Entry result = new Entry(merge(first.box, second.box));
                double overlap = 1;
                for (int side = 0; side < result.sides.length; side++) {
                    overlap *= Math.max(0, first.sides[side] + second.sides[side] - result.sides[side]);
                }
                double added = result.volume - first.volume - second.volume + overlap;
                moves.add(new Move(
                        added / Math.max(1, first.bytes + second.bytes - result.bytes), first, second, result));
            }
        }
    }

    /** Keeps no more intervals than either side had, or a merge of rectangles would save nothing. */
    private Box merge(Box first, Box second) {
        Atom[] atoms = new Atom[first.atoms().size()];
        for (int i = 0; i < atoms.length; i++) {
            Atom one = first.atoms().get(i);
            Values other = second.atoms().get(i).values();
            Values both = one.values().union(other);
            if (both instanceof Intervals intervals && !intervals.arePoints()) {
                both = intervals.closedTo(Math.max(one.values().size(), other.size()), odds.positions(one.field()));
            }
            atoms[i] = one.with(both);
        }
        return new Box(List.of(atoms));
    }

    /** Unites boxes that differ in one atom only: numbers first, so that each key gathers its own ranges. */
    private List<Entry> mergeExactly(List<Box> boxes) {
        if (boxes.contains(Box.EVERYTHING)) {
            return List.of(new Entry(Box.EVERYTHING));
        }
        List<Box> lone = new ArrayList<>();
        List<Box> others = new ArrayList<>();
        for (List<Box> alike : byShape(boxes, box -> box)) {
            List<Atom> sample = alike.get(0).atoms();
            List<Box> merged = alike;
            for (boolean ranges : new boolean[] {true, false}) {
                for (int i = 0; i < sample.size() && merged.size() > 1; i++) {
                    merged = sample.get(i).values() instanceof Intervals == ranges ? uniteAt(i, merged) : merged;
                }
            }
            (sample.size() == 1 ? lone : others).addAll(merged);
        }
        Map<Field, Atom> byField = new HashMap<>();
        lone.forEach(box -> byField.put(box.atoms().get(0).field(), box.atoms().get(0)));
        others.removeIf(box -> box.atoms().stream()
                .anyMatch(atom -> byField.containsKey(atom.field())
                        && byField.get(atom.field()).follows(atom)));
        Map<Box, Entry> known = new HashMap<>();
        entries.forEach(entry -> known.put(entry.box, entry));
        return Stream.concat(lone.stream(), others.stream())
                .map(box -> known.computeIfAbsent(box, Entry::new))
                .toList();
    }

    private static List<Box> uniteAt(int index, List<Box> alike) {
        Map<Box, List<Box>> byRest = new LinkedHashMap<>();
        alike.forEach(box -> byRest.computeIfAbsent(box.without(index), rest -> new ArrayList<>(1))
                .add(box));
        List<Box> united = new ArrayList<>(byRest.size());
        for (List<Box> group : byRest.values()) {
            Box first = group.get(0);
            united.add(
                    group.size() == 1
                            ? first
                            : first.with(
                                    index,
                                    Atom.union(group.stream()
                                            .map(box -> box.atoms().get(index))
                                            .toList())));
        }
        return united;
    }

    private static <T> Collection<List<T>> byShape(List<T> items, Function<T, Box> box) {
        Map<List<Field>, List<T>> groups = new LinkedHashMap<>();
        items.forEach(item -> groups.computeIfAbsent(box.apply(item).shape(), shape -> new ArrayList<>())
                .add(item));
        return groups.values();
    }

    private long sumOfBytes() {
        return entries.stream().mapToLong(entry -> entry.bytes).sum();
    }
}
