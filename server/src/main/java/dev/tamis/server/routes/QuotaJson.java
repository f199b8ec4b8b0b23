package dev.tamis.server.routes;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.account.Quota;
import dev.tamis.broker.account.Quotas;
import dev.tamis.server.http.Fields;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The member {@code quotas} of a subscriber. */
final class QuotaJson {
    private static final String MEMBER = "quotas";

    static final List<String> KEYS = Stream.concat(
                    Stream.of(MEMBER), Arrays.stream(Quota.values()).map(QuotaJson::path))
            .toList();

    private QuotaJson() {}

    /** A quota that is left out keeps its amount, and {@code null} gives back the broker's default. */
    static Quotas patch(Quotas quotas, Fields fields) {
        Quotas patched = fields.has(MEMBER) && !fields.object(MEMBER) ? Quotas.NONE : quotas;
        for (Quota quota : Quota.values()) {
            if (fields.has(path(quota))) {
                Integer amount = fields.integer(path(quota));
                if (amount != null && amount < 0) {
                    throw Kind.MALFORMED.because("'" + path(quota) + "' cannot be negative");
                }
                patched = patched.with(quota, amount);
            }
        }
        return patched;
    }

    static void writeMember(JsonGenerator json, Quotas quotas) throws IOException {
        if (quotas.equals(Quotas.NONE)) {
            return;
        }
        json.writeObjectFieldStart(MEMBER);
        for (Map.Entry<Quota, Integer> set : new TreeMap<>(quotas.amounts()).entrySet()) {
            json.writeNumberField(set.getKey().key(), set.getValue());
        }
        json.writeEndObject();
    }

    private static String path(Quota quota) {
        return MEMBER + "." + quota.key();
    }
}
