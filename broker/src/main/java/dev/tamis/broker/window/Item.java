package dev.tamis.broker.window;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tamis.broker.Notification;
import dev.tamis.broker.json.MessageJson;
import dev.tamis.broker.json.Rendering;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A notification, or a group's job, on its way out.
 *
 * @param id the same for every attempt, also after a restart, a rewind or a resend
 * @param matches there for a job, whose notification names no subscriber and no subscriptions
 * @param gap whether something before it was lost
 * @param orderKey its value of {@code orderBy}, for a carrier that keeps order by it
 */
public record Item(
        String id,
        Notification notification,
        @Nullable Matches matches,
        boolean gap,
        @Nullable String orderKey) {
    private static final int ENVELOPE_BYTES = 200;

    /**
     * Whom a job's message notified.
     *
     * @param json the array of subscribers with their subscriptions and results, in UTF-8
     * @param wantBody whether some match has no result in place of the message
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Matches(byte[] json, boolean wantBody) {}

    public long cursor() {
        return notification.cursor();
    }

    public Item afterGap() {
        return new Item(id, notification, matches, true, orderKey);
    }

    public Item orderedBy(@Nullable String key) {
        return new Item(id, notification, matches, gap, key);
    }

    /** Returns about how many bytes its JSON has. */
    public long size() {
        return ENVELOPE_BYTES + notification.size() + (matches == null ? 0 : matches.json().length);
    }

    /** Returns its JSON, in UTF-8. */
    public byte[] json() {
        return Rendering.of(this::write).whole();
    }

    public void write(JsonGenerator json) throws IOException {
        json.writeStartObject();
        writeMembers(json);
        json.writeEndObject();
    }

    /** Writes it into an object that is already open. The generator must write to a {@link Rendering}. */
    public void writeMembers(JsonGenerator json) throws IOException {
        if (matches == null) {
            MessageJson.writeMembers(json, notification);
        } else {
            MessageJson.writeMessageMembers(json, notification, matches.wantBody());
            json.writeFieldName("matches");
            json.writeRawValue("");
            json.flush();
            ((Rendering) json.getOutputTarget()).append(matches.json());
        }
        if (gap) {
            json.writeBooleanField("gap", true);
        }
    }
}
