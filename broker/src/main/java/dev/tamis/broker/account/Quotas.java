package dev.tamis.broker.account;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Amounts for some quotas. Their text, in options and in storage, is as in {@code subscriptions=5000,streams=2}. */
public record Quotas(Map<Quota, Integer> amounts) {
    public static final Quotas NONE = new Quotas(Map.of());

    public Quotas {
        amounts = Map.copyOf(amounts);
    }

    /** Throws {@link IllegalArgumentException} with the cause. */
    public static Quotas parse(String text) {
        Quotas quotas = NONE;
        for (String part : text.isBlank() ? new String[0] : text.split(",", -1)) {
            String[] sides = part.split("=", 2);
            Quota quota = named(sides[0].strip());
            if (sides.length < 2 || !sides[1].strip().matches("[0-9]{1,9}")) {
                throw new IllegalArgumentException(
                        "'%s' needs a whole number of at most 9 digits, as in %<s=100".formatted(quota.key()));
            }
            quotas = quotas.with(quota, Integer.valueOf(sides[1].strip()));
        }
        return quotas;
    }

    /** Sets one amount, or with null leaves it unset. */
    public Quotas with(Quota quota, @Nullable Integer amount) {
        Map<Quota, Integer> changed = new HashMap<>(amounts);
        changed.compute(quota, (same, earlier) -> amount);
        return new Quotas(changed);
    }

    public String text() {
        return new TreeMap<>(amounts)
                .entrySet().stream()
                        .map(set -> set.getKey().key() + "=" + set.getValue())
                        .collect(Collectors.joining(","));
    }

    private static Quota named(String key) {
        List<String> keys = Arrays.stream(Quota.values()).map(Quota::key).toList();
        if (!keys.contains(key)) {
            throw new IllegalArgumentException("there is no quota '" + key + "'; there are " + String.join(", ", keys));
        }
        return Quota.values()[keys.indexOf(key)];
    }
}
