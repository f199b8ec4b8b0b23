package dev.tamis.broker.window;

import java.util.List;

/**
 * What came of reading some slots: the items of the first of them, as far as there was room, unless some have none.
 *
 * @param lostThrough if it is not 0, retention has taken every entry up to this one
 * @param empty the cursors of those that have nothing left to say, as when their subscriber is gone
 */
public record Load(List<Item> items, long lostThrough, List<Long> empty) {
    /** Returns whether some slots must be {@linkplain Window#drop dropped} before any is delivered. */
    public boolean hasHoles() {
        return lostThrough > 0 || !empty.isEmpty();
    }
}
