package dev.tamis.broker.overview;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.Stream;

/** Picks the first few of very many, without sorting or holding the rest. */
final class TopK {
    private TopK() {}

    static <T> List<T> of(Stream<T> all, int count, Comparator<T> order) {
        PriorityQueue<T> kept = new PriorityQueue<>(order.reversed());
        all.forEach(next -> {
            if (kept.size() < count) {
                kept.add(next);
            } else if (order.compare(next, kept.element()) < 0) {
                kept.remove();
                kept.add(next);
            }
        });
        return kept.stream().sorted(order).toList();
    }
}
