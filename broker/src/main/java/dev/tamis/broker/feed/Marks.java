package dev.tamis.broker.feed;

import dev.tamis.broker.feed.FeedPoller.Doubt;
import dev.tamis.broker.feed.FeedPoller.Item;
import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The items that one feed has had. All those of its present document are kept, and the latest to have left it. */
final class Marks {
    /** An item has at most six. */
    private static final int DEPARTED = 30_000;

    /** Those of the 20,000 items that a document may have. */
    private static final int LARGEST_DOCUMENT = 120_000;

    /** The least recently seen first. */
    private final Set<Long> marks = new LinkedHashSet<>();

    private int present;
    private boolean changed;

    Marks(byte[] stored) {
        ByteBuffer bytes = ByteBuffer.wrap(stored);
        while (bytes.hasRemaining()) {
            marks.add(bytes.getLong());
        }
    }

    boolean knows(Item item) {
        return item.telling().stream().anyMatch(marks::contains);
    }

    /** Returns whether an item that is not known must wait for the next poll, to show that its date holds still. */
    boolean doubts(Item item) {
        Doubt doubt = item.doubt();
        return doubt != null && doubt.undated().stream().anyMatch(marks::contains) && !marks.contains(doubt.sighting());
    }

    /** Takes an item that has to wait. It stays unknown. */
    void notice(Item item) {
        Doubt doubt = Objects.requireNonNull(item.doubt());
        doubt.undated().forEach(this::add);
        add(doubt.sighting());
    }

    /** Takes items of the present document. A known one may have new marks, from an edit. */
    void remember(List<Item> items) {
        items.forEach(item -> item.marks().forEach(this::add));
    }

    /** Says that the document was cut off, so the items that it lacks have not left it. */
    void expectMore() {
        present += LARGEST_DOCUMENT;
    }

    /** Returns whether there is a mark that is not stored. */
    boolean changed() {
        return changed;
    }

    /** Returns the form to store. */
    byte[] store() {
        int kept = Math.min(marks.size(), present + DEPARTED);
        ByteBuffer bytes = ByteBuffer.allocate(kept * Long.BYTES);
        marks.stream().skip(marks.size() - kept).forEach(bytes::putLong);
        changed = false;
        return bytes.array();
    }

    /** Returns the form to store if the item were remembered too. */
    byte[] storeWith(Item item) {
        Marks copy = new Marks(new byte[0]);
        copy.marks.addAll(marks);
        copy.present = present;
        copy.remember(List.of(item));
        return copy.store();
    }

    private void add(Long mark) {
        changed |= !marks.remove(mark);
        marks.add(mark);
        present++;
    }
}
