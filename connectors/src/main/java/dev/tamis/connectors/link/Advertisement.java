package dev.tamis.connectors.link;

import dev.tamis.broker.account.Tokens;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.On;
import dev.tamis.toolkit.subscription.SubscriptionJson;
import dev.tamis.toolkit.summary.Summary;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a link wants registered upstream: a summary for each route. The base is made from all subscriptions at once, and
 * is dear to make and to send. So what comes later is added as small, exact extras, until those have used their share.
 */
record Advertisement(List<Part> base, List<Part> extras) {
    static final int BYTES = 64_000;
    static final Advertisement EVERYTHING = new Advertisement(
            List.of(new Part(Route.LOCAL, Summary.of(List.of(Condition.Constant.TRUE), BYTES))), List.of());

    private static final int EXTRA_BYTES = BYTES / 8;

    /** A full base leaves the extras only half their share: its last bytes are those that buy the most precision. */
    private static final int BASE_BYTES = BYTES - EXTRA_BYTES / 2;

    /** Merging extras takes a request to remove each, so it waits until about as many as the room holds. */
    private static final int MOST_EXTRAS = 128;

    /** Beyond so many parts, those with the same number of hops are merged. */
    private static final int MOST_ROUTES = 16;

    /** Each topic may take a subscription of its own. This keeps a summary well within the default quota. */
    private static final int MOST_SUBSCRIPTIONS_A_PART = 24;

    private static final int DIGEST_CHARACTERS = 11;

    record Part(Route route, Summary summary) {}

    /** Summarizes all the demand anew. */
    static Advertisement of(Demand demand) {
        Map<Route, Summary.Builder> builders = new TreeMap<>();
        demand.forEach((route, condition) -> builders.computeIfAbsent(route, any -> new Summary.Builder(BASE_BYTES))
                .add(condition));
        Map<Integer, List<Part>> byHops = new TreeMap<>();
        builders.forEach((route, builder) ->
                byHops.computeIfAbsent(route.hops(), any -> new ArrayList<>()).add(new Part(route, builder.build())));
        // What becomes of a part must depend only on shorter routes. Otherwise a ring feeds it back, and never rests.
        List<Part> parts = new ArrayList<>();
        for (List<Part> level : byHops.values()) {
            List<Part> needed = withoutCovered(level, new Advertisement(parts, List.of()), demand);
            parts.addAll(parts.size() + needed.size() <= MOST_ROUTES ? needed : merge(needed, Route::hops, demand));
        }
        return new Advertisement(fit(parts, demand), List.of());
    }

    boolean covers(Route route, Condition condition) {
        return parts().anyMatch(part ->
                part.route().reachesAsFarAs(route) && part.summary().covers(condition));
    }

    /** Returns this with more extras, or nothing if there is no room for them. */
    Optional<Advertisement> widen(Map<Route, List<Condition>> uncovered, Demand demand) {
        List<Part> all = new ArrayList<>(extras);
        uncovered.forEach((route, conditions) -> all.add(new Part(route, Summary.of(conditions, BYTES))));
        List<Part> few = count(all) <= MOST_EXTRAS ? all : merge(all, Function.identity(), demand);
        long room = Math.min(EXTRA_BYTES, BYTES - bytes(base.stream()));
        return count(few) <= MOST_EXTRAS && bytes(few.stream()) <= room
                ? Optional.of(new Advertisement(base, few))
                : Optional.empty();
    }

    long bytes() {
        return bytes(parts());
    }

    /**
     * Returns the subscriptions by id. An id follows from the content, so what has not changed is not sent again. A message
     * that leaves them crosses too: one downstream may be waiting for that, and a replay there must know what is over.
     */
    Map<String, Definition> subscriptions(String broker) {
        Map<String, Definition> byId = new LinkedHashMap<>();
        parts().forEach(part -> part.summary().definitions().stream()
                .map(definition -> definition.withOn(On.MATCH_OR_LEAVE))
                .forEach(definition -> byId.put(part.route().id(broker, digest(definition)), definition)));
        return byId;
    }

    private Stream<Part> parts() {
        return Stream.concat(base.stream(), extras.stream());
    }

    private static List<Part> merge(List<Part> parts, Function<Route, ?> likeness, Demand demand) {
        return parts.stream()
                .collect(Collectors.groupingBy(
                        part -> likeness.apply(part.route()), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(alike -> {
                    Summary.Builder builder = new Summary.Builder(BASE_BYTES);
                    alike.forEach(part -> demand.conditionsOf(part.summary()).forEach(builder::add));
                    Route route =
                            alike.stream().map(Part::route).reduce(Route::merge).orElseThrow();
                    return new Part(route, builder.build());
                })
                .toList();
    }

    private static List<Part> withoutCovered(List<Part> parts, Advertisement earlier, Demand demand) {
        return parts.stream()
                .filter(part -> !demand.conditionsOf(part.summary()).stream()
                        .allMatch(condition -> earlier.covers(part.route(), condition)))
                .toList();
    }

    /** Shares the bytes out equally, and what a small part leaves goes to the larger ones. */
    private static List<Part> fit(List<Part> parts, Demand demand) {
        List<Part> fitted = new ArrayList<>();
        long left = BASE_BYTES;
        for (Part part : parts.stream()
                .sorted(Comparator.comparingLong(any -> any.summary().bytes()))
                .toList()) {
            Summary summary = part.summary();
            long share = left / (parts.size() - fitted.size());
            while (summary.bytes() > share || summary.definitions().size() > MOST_SUBSCRIPTIONS_A_PART) {
                long budget = summary.bytes() > share ? share : summary.bytes() / 2;
                summary = Summary.of(demand.conditionsOf(summary), (int) budget);
            }
            fitted.add(new Part(part.route(), summary));
            left -= summary.bytes();
        }
        return fitted;
    }

    private static int count(List<Part> parts) {
        return parts.stream()
                .mapToInt(part -> part.summary().definitions().size())
                .sum();
    }

    private static long bytes(Stream<Part> parts) {
        return parts.mapToLong(part -> part.summary().bytes()).sum();
    }

    private static String digest(Definition definition) {
        String json = SubscriptionJson.write(definition);
        return Base64.getUrlEncoder()
                .encodeToString(Tokens.sha256().digest(json.getBytes(StandardCharsets.UTF_8)))
                .substring(0, DIGEST_CHARACTERS);
    }
}
