package dev.tamis.toolkit.extract;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The children that a DTD allows one element, as Glushkov's automaton: each name in the model is a position, and
 * position 0 comes before them all.
 */
final class ContentModel {
    private record Part(BitSet first, BitSet last, boolean optional) {}

    private final String text;
    private final List<String> names = new ArrayList<>();
    private final List<BitSet> follows = new ArrayList<>();
    private int offset;

    /** Takes a model as a SAX parser reports it, with no blanks and no entities, and other than {@code ANY}. */
    ContentModel(String text) {
        this.text = text;
        position("");
        if (!text.equals("EMPTY")) {
            follows.get(0).or(particle().first());
        }
    }

    static BitSet start() {
        return BitSet.valueOf(new long[] {1});
    }

    String text() {
        return text;
    }

    /** Returns the positions after a child of that name, of which there are none if it may not come now. */
    BitSet after(BitSet positions, String name) {
        BitSet next = successors(positions);
        for (int i = next.nextSetBit(0); i >= 0; i = next.nextSetBit(i + 1)) {
            next.set(i, names.get(i).equals(name));
        }
        return next;
    }

    /** Returns the names of the children that can still come. */
    Set<String> later(BitSet positions) {
        BitSet reached = successors(positions);
        for (int known = 0; known < reached.cardinality(); ) {
            known = reached.cardinality();
            reached.or(successors(reached));
        }
        return reached.stream().mapToObj(names::get).collect(Collectors.toSet());
    }

    private BitSet successors(BitSet positions) {
        BitSet next = new BitSet();
        positions.stream().forEach(position -> next.or(follows.get(position)));
        return next;
    }

    private Part particle() {
        Part part = take('(') ? group() : name();
        boolean any = take('*');
        if (any || take('+')) {
            link(part.last(), part.first());
        }
        return any || take('?') ? new Part(part.first(), part.last(), true) : part;
    }

    private Part group() {
        Part all = particle();
        while (!take(')')) {
            boolean isChoice = text.charAt(offset++) == '|';
            Part next = particle();
            if (isChoice) {
                all = new Part(
                        union(all.first(), next.first()),
                        union(all.last(), next.last()),
                        all.optional() || next.optional());
            } else {
                link(all.last(), next.first());
                all = new Part(
                        all.optional() ? union(all.first(), next.first()) : all.first(),
                        next.optional() ? union(all.last(), next.last()) : next.last(),
                        all.optional() && next.optional());
            }
        }
        return all;
    }

    private Part name() {
        int start = offset;
        while (",|)?*+".indexOf(text.charAt(offset)) < 0) {
            offset++;
        }
        BitSet only = new BitSet();
        if (text.charAt(start) != '#') {
            only.set(position(text.substring(start, offset)));
        }
        return new Part(only, only, only.isEmpty());
    }

    private int position(String name) {
        names.add(name);
        follows.add(new BitSet());
        return names.size() - 1;
    }

    private void link(BitSet from, BitSet to) {
        from.stream().forEach(position -> follows.get(position).or(to));
    }

    private static BitSet union(BitSet one, BitSet other) {
        BitSet both = (BitSet) one.clone();
        both.or(other);
        return both;
    }

    private boolean take(char wanted) {
        boolean isNext = offset < text.length() && text.charAt(offset) == wanted;
        offset += isNext ? 1 : 0;
        return isNext;
    }
}
