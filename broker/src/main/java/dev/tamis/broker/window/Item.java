package dev.tamis.broker.window;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tamis.broker.Notification;
import dev.tamis.broker.account.Tokens;
import dev.tamis.broker.json.MessageJson;
import dev.tamis.broker.json.Rendering;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A notification, or a group's job, on its way out.
 *
 * @param source keeps its id apart from those that other deliveries give the same entry
 * @param matches there for a job, whose notification names no subscriber and no subscriptions
 * @param gap whether something before it was lost
 * @param orderKey its value of {@code orderBy}, for a carrier that keeps order by it
 */
public record Item(
        String source,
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

    /** Returns what names these items in every attempt at just them, also after a restart, a rewind or a resend. */
    public static String idOf(List<Item> items) {
        Item first = items.get(0);
        // The time keeps ids apart when a receiver hears from several brokers, or from one that started afresh.
        StringBuilder name = new StringBuilder(first.source + "/" + first.cursor() + "/"
                + first.notification.message().publishedAt());
        items.stream().skip(1).forEach(item -> name.append('/').append(item.cursor()));
        return "msg_" + Tokens.hash(name.toString()).substring(0, 32);
    }

    public String id() {
        return idOf(List.of(this));
    }

    public long cursor() {
        return notification.cursor();
    }

    public Item afterGap() {
        return new Item(source, notification, matches, true, orderKey);
    }

    public Item orderedBy(@Nullable String key) {
        return new Item(source, notification, matches, gap, key);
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
