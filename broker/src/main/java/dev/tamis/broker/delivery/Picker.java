package dev.tamis.broker.delivery;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongIntHashMap;
import dev.tamis.broker.window.Slot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the slots of a delivery's next attempt, in one pass from the oldest.
 *
 * <p>A delivery has {@code concurrency} places. A batch holds one from its first attempt to its last, also while it waits
 * for a retry, so with one place everything goes in order, and a receiver that is down gets no more than that many
 * requests in each round of retries. A slot is held back while an earlier one with its key is open, unless they go in
 * one batch.
 */
final class Picker {
    /** The hash of a message that has no key, and so waits for none. */
    static final int NO_KEY = 0;

    /**
     * What can be sent now.
     *
     * @param starved whether there is room for more than the slots that it saw
     * @param unkeyed whether it stopped at a slot whose key is not known yet
     * @param wakeAt when the first retry is due, or {@link Long#MAX_VALUE}
     */
    record Pick(List<Slot> slots, boolean starved, boolean unkeyed, long wakeAt) {}

    private final Iterable<Slot> open;
    private final LongHashSet underWay;
    private final @Nullable LongIntHashMap keys;
    private final int batch;
    private final IntHashSet held = new IntHashSet();
    private @Nullable Map<Long, List<Slot>> batches;
    private long wakeAt = Long.MAX_VALUE;

    /** Takes the hashes of keys by cursor, or null if order is kept by no key. */
    Picker(Iterable<Slot> open, LongHashSet underWay, @Nullable LongIntHashMap keys, int batch) {
        this.open = open;
        this.underWay = underWay;
        this.keys = keys;
        this.batch = batch;
    }

    /** Keys that collide only wait for each other needlessly. */
    static int hash(@Nullable String key) {
        return key == null ? NO_KEY : 2 * key.hashCode() + 1;
    }

    /** Takes the places that have no request under way. Call it once. */
    Pick pick(int places, long now) {
        List<Slot> fresh = new ArrayList<>();
        int free = places;
        for (Iterator<Slot> slots = open.iterator(); free > 0 && fresh.size() < batch; ) {
            if (!slots.hasNext()) {
                return new Pick(fresh, true, false, wakeAt);
            }
            Slot slot = slots.next();
            if (!isKeyed(slot)) {
                return new Pick(List.of(), false, true, wakeAt);
            } else if (underWay.contains(slot.cursor())) {
                hold(slot);
            } else if (slot.batch() == 0) {
                if (!isHeld(slot)) {
                    fresh.add(slot);
                }
            } else if (!fresh.isEmpty()) {
                break;
            } else {
                List<Slot> tried = takeBatch(slot.batch());
                if (!tried.stream().allMatch(this::isKeyed)) {
                    return new Pick(List.of(), false, true, wakeAt);
                }
                if (!tried.isEmpty() && tried.stream().noneMatch(this::isHeld)) {
                    if (slot.due() <= now) {
                        return new Pick(tried.subList(0, Math.min(batch, tried.size())), false, false, wakeAt);
                    }
                    wakeAt = Math.min(wakeAt, slot.due());
                    free--;
                }
                tried.forEach(this::hold);
            }
        }
        return new Pick(fresh, false, false, wakeAt);
    }

    /** Returns the slots of a batch the first time, and none after that. */
    private List<Slot> takeBatch(long id) {
        if (batches == null) {
            batches = new HashMap<>();
            for (Slot slot : open) {
                if (slot.batch() != 0 && !underWay.contains(slot.cursor())) {
                    batches.computeIfAbsent(slot.batch(), first -> new ArrayList<>())
                            .add(slot);
                }
            }
        }
        return Objects.requireNonNullElse(batches.remove(id), List.of());
    }

    private boolean isKeyed(Slot slot) {
        return keys == null || keys.containsKey(slot.cursor());
    }

    private boolean isHeld(Slot slot) {
        return keys != null && held.contains(keys.get(slot.cursor()));
    }

    private void hold(Slot slot) {
        if (keys != null && keys.get(slot.cursor()) != NO_KEY) {
            held.add(keys.get(slot.cursor()));
        }
    }
}
