package dev.tamis.engine.tape;

import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.tamis.engine.geo.Area;
import dev.tamis.engine.read.JsonText;
import dev.tamis.engine.value.Value;
import org.jspecify.annotations.Nullable;

/** The text of the JSON objects that some path needs whole. Nested ones are stretches of one copy. */
final class JsonObjects {
    private final IntLongHashMap stretches = new IntLongHashMap();
    private final IntObjectHashMap<Value> values = new IntObjectHashMap<>();
    private JsonText text = new JsonText();

    /** Takes the events within an object that is being kept, if {@link #isRecording}. */
    JsonText writer() {
        return text;
    }

    boolean isRecording() {
        return text.isOpen();
    }

    /** Starts an object, which is to be kept unless its node is {@link Tape#NONE}. */
    void start(int node) {
        if (node != Tape.NONE || isRecording()) {
            text.startObject();
            stretches.put(node, text.length() - 1);
        }
    }

    void end(int node) {
        if (isRecording()) {
            text.endObject();
            stretches.addTo(node, (long) text.length() << Integer.SIZE);
        }
    }

    /** Returns the area that the object describes, or null. */
    @Nullable
    Value of(int node) {
        if (!values.containsKey(node) && stretches.containsKey(node)) {
            long stretch = stretches.get(node);
            // Only the area is kept: with their texts, nested objects would take the square of their size.
            Area area = Area.parse(text.between((int) stretch, (int) (stretch >>> Integer.SIZE)));
            values.put(node, area == null ? null : Value.of(area));
        }
        return values.get(node);
    }

    void clear() {
        if (!stretches.isEmpty()) {
            stretches.release();
            values.release();
            text = new JsonText();
        }
    }
}
