package dev.tamis.broker.delivery;

import dev.tamis.broker.template.Template;
import dev.tamis.broker.window.Item;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One attempt, as a carrier gets it.
 *
 * @param secrets each signs it, the newest first
 * @param batched whether the body is an array, even of one
 * @param id the same for every attempt at these items
 * @param sender names the delivery or the group
 */
public record Call(
        String address,
        Map<String, String> headers,
        List<String> secrets,
        WebhookFormat format,
        @Nullable Template template,
        boolean batched,
        String id,
        String sender,
        List<Item> items) {
    /** Returns the template filled in, or else the item's JSON. The broker takes a {@link Refusal} for the receiver's. */
    public byte[] body(Item item) {
        return template == null ? item.json() : template.fill(item.json());
    }

    @Override
    public String toString() {
        return id;
    }
}
