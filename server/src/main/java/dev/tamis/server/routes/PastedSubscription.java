package dev.tamis.server.routes;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tamis.broker.json.Json;
import dev.tamis.engine.language.Definition;
import dev.tamis.toolkit.subscription.SubscriptionEntry;
import dev.tamis.toolkit.subscription.SubscriptionJson;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A subscription as a PUT or an export has it, which needs neither its id nor its subscriber. */
record PastedSubscription(@Nullable String subscriber, Definition definition) {
    /** Throws as {@link SubscriptionJson#read} does. Its complaints use the name if there is no id. */
    static PastedSubscription read(byte[] json, String name) {
        Set<String> keys = keysOf(json);
        SubscriptionEntry entry = SubscriptionJson.read(json, null, keys.contains("id") ? null : name);
        return new PastedSubscription(keys.contains("subscriber") ? entry.subscriber() : null, entry.definition());
    }

    /** Returns the keys that are not null. For malformed JSON it returns none, and the real reader names the fault. */
    private static Set<String> keysOf(byte[] body) {
        Set<String> keys = new HashSet<>();
        try (JsonParser json = Json.FACTORY.createParser(body)) {
            json.nextToken();
            for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                if (json.nextToken() != JsonToken.VALUE_NULL) {
                    keys.add(key);
                }
                json.skipChildren();
            }
            return keys;
        } catch (IOException e) {
            return Set.of();
        }
    }
}
