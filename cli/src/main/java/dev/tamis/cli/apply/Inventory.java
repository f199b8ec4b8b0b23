package dev.tamis.cli.apply;

import dev.tamis.broker.json.Member;
import dev.tamis.client.Client;
import dev.tamis.client.ClientException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a broker has, as the JSON that it shows. */
record Inventory(Client client) {
    Optional<String> find(Target target) {
        return get(target.path());
    }

    /** Returns all of a kind by name. A subscriber that does not exist has none. */
    Map<String, String> list(Target.Kind kind, @Nullable String subscriber) {
        Map<String, String> all = new LinkedHashMap<>();
        Optional<String> query = Optional.of("");
        while (query.isPresent()) {
            List<Member> page =
                    Member.of(get(kind.path(subscriber) + query.get()).orElse("{}"));
            for (Member item : Member.of(value(page, kind.plural).orElse("[]"))) {
                all.put(
                        value(Member.of(item.text()), subscriber == null ? "name" : "id")
                                .orElseThrow(),
                        item.text());
            }
            query = value(page, "next").map(next -> "?limit=1000&after=" + Target.escape(next));
        }
        return all;
    }

    private Optional<String> get(String path) {
        try {
            return Optional.of(client.request("GET", path, null));
        } catch (ClientException e) {
            if (e.status().orElse(0) == 404) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static Optional<String> value(List<Member> object, String key) {
        return object.stream()
                .filter(member -> member.key().equals(key) && !member.isNull())
                .map(Member::text)
                .findFirst();
    }
}
