package dev.tamis.workloads;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** The generators, by name. */
public final class Workloads {
    private static final Map<String, BiFunction<Long, Scale, Workload>> GENERATORS = new LinkedHashMap<>();
    private static final Map<String, BiFunction<Long, Scale, Workload>> ROAMING = new LinkedHashMap<>();

    static {
        GENERATORS.put("auction", Auction::skewed);
        GENERATORS.put("auction-uniform", Auction::uniform);
        GENERATORS.put("ranges", Ranges::new);
        GENERATORS.put("ticker", Ticker::new);
        GENERATORS.put("computed", (seed, scale) -> new Computed(seed, scale, Computed.Constants.NONE));
        GENERATORS.put("computed-scaled", (seed, scale) -> new Computed(seed, scale, Computed.Constants.AROUND));
        GENERATORS.put("computed-apart", (seed, scale) -> new Computed(seed, scale, Computed.Constants.WITHIN));
        GENERATORS.put("items", Items::new);
        GENERATORS.put("spellings", Spellings::new);
        GENERATORS.put("alerts", Alerts::new);
        GENERATORS.put("monitors", Monitors::new);
        GENERATORS.put("targeting", Targeting::new);
        GENERATORS.put("fences", Fences::new);
        GENERATORS.put("urls", Urls::new);
        GENERATORS.put("agents", Agents::new);
        GENERATORS.put("paths", News::paths);
        GENERATORS.put("twigs", News::twigs);
        GENERATORS.put("shapes", News::shapes);
        GENERATORS.put("transform", News::transform);
        GENERATORS.put("marketplace", Marketplace::new);
        GENERATORS.put("patterns", (seed, scale) -> new Patterns(seed, scale, ServiceEvents.generate(seed)));
        ROAMING.put("moving", (seed, scale) -> new Moving(seed, scale, 50));
        ROAMING.put("moving-far", (seed, scale) -> new Moving(seed, scale, 500));
        ROAMING.put("fleet", Fleet::new);
    }

    private Workloads() {}

    /** Returns the names of those that need no context. */
    public static List<String> names() {
        return List.copyOf(GENERATORS.keySet());
    }

    /** Returns the names of those that are {@link Roaming}. */
    public static List<String> roamingNames() {
        return List.copyOf(ROAMING.keySet());
    }

    public static Workload generate(String name, long seed, Scale scale) {
        var generator = GENERATORS.getOrDefault(name, ROAMING.get(name));
        if (generator == null) {
            throw new IllegalArgumentException("no workload is called '" + name + "'; there are " + names());
        }
        return generator.apply(seed, scale);
    }
}
