package dev.tamis.toolkit.summary;

import dev.tamis.engine.condition.Condition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A conjunction of atoms, in the order of their fields: the rectangle of the literature, with sets for sides.
 *
 * <p>Boxes with the same fields have the same <em>shape</em>, and merge by uniting their atoms one for one.
 */
public record Box(List<Atom> atoms) implements Comparable<Box> {
    /** Passes every message. */
    static final Box EVERYTHING = new Box(List.of());

    /** A longer conjunction is cut short, which only widens it. */
    private static final int MAX_ATOMS = 16;

    static Box of(Atom atom) {
        return new Box(List.of(atom));
    }

    /** Leaves out repeats, and tests of presence that another atom implies. */
    static Box of(List<Atom> atoms) {
        List<Atom> kept = new ArrayList<>();
        for (Atom atom : atoms) {
            if (!atom.isPresence() && kept.size() < MAX_ATOMS && !kept.contains(atom)) {
                kept.add(atom);
            }
        }
        for (Atom atom : atoms) {
            if (atom.isPresence() && kept.size() < MAX_ATOMS && kept.stream().noneMatch(atom::follows)) {
                kept.add(atom);
            }
        }
        Collections.sort(kept);
        return new Box(List.copyOf(kept));
    }

    /** Returns a box that covers all of these, of which there is at least one: it keeps the fields that all have. */
    public static Box around(List<Box> boxes) {
        if (boxes.size() == 1) {
            return boxes.get(0);
        }
        List<Atom> atoms = new ArrayList<>();
        for (Atom atom : boxes.get(0).atoms) {
            int nth = (int) atoms.stream()
                    .filter(earlier -> earlier.field().equals(atom.field()))
                    .count();
            List<Atom> alike = boxes.stream()
                    .flatMap(box -> box.atoms.stream()
                            .filter(other -> other.field().equals(atom.field()))
                            .skip(nth)
                            .limit(1))
                    .toList();
            if (alike.size() == boxes.size()) {
                atoms.add(Atom.union(alike));
            }
        }
        return of(atoms);
    }

    /** Returns true only if every message that passes the other box passes this one. */
    public boolean covers(Box other) {
        for (int i = 0; i < atoms.size(); i++) {
            if (!other.implies(atoms.get(i))) {
                return false;
            }
        }
        return true;
    }

    /** Returns about how long it is when written. */
    public int bytes() {
        int sum = 0;
        for (int i = 0; i < atoms.size(); i++) {
            sum += atoms.get(i).bytes();
        }
        return sum;
    }

    public Condition condition() {
        return Condition.and(atoms.stream().map(Atom::condition).toList());
    }

    List<Field> shape() {
        return atoms.stream().map(Atom::field).toList();
    }

    /** Replaces one atom by another of the same field, and keeps its place. */
    Box with(int index, Atom atom) {
        Atom[] changed = atoms.toArray(Atom[]::new);
        changed[index] = atom;
        return new Box(List.of(changed));
    }

    Box without(int index) {
        List<Atom> rest = new ArrayList<>(atoms);
        rest.remove(index);
        return new Box(List.copyOf(rest));
    }

    @Override
    public int compareTo(Box other) {
        int order = 0;
        for (int i = 0; order == 0 && i < Math.min(atoms.size(), other.atoms.size()); i++) {
            order = atoms.get(i).compareTo(other.atoms.get(i));
        }
        return order != 0 ? order : atoms.size() - other.atoms.size();
    }

    private boolean implies(Atom wider) {
        for (int i = 0; i < atoms.size(); i++) {
            if (wider.follows(atoms.get(i))) {
                return true;
            }
        }
        return false;
    }
}
