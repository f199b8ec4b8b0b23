package dev.tamis.client;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * A group's jobs, which any number of workers share. Thread-safe.
 *
 * <pre>{@code
 * while (true) {
 *     List<Claim> claims = group.claim(100, Duration.ofSeconds(20));
 *     claims.forEach(this::handle);
 *     group.acknowledge(claims);
 * }
 * }</pre>
 *
 * <p>A job that is not acknowledged comes again when its lease ends. So do those of a claim whose answer was lost.
 */
public final class Group {
    private final Transport transport;
    private final String name;

    Group(Transport transport, String name) {
        this.transport = transport;
        this.name = Objects.requireNonNull(name);
    }

    /** Claims up to so many jobs. If there are none it waits for one, up to that time and at most 25 seconds. */
    public List<Claim> claim(int limit, Duration wait) {
        if (limit < 1 || wait.isNegative()) {
            throw new IllegalArgumentException("the limit must be at least 1, and the wait cannot be negative");
        }
        Object seconds = wait.toSeconds() >= Transport.WAIT_SECONDS ? Transport.WAIT_SECONDS : wait.toMillis() / 1000.0;
        Request request = request("claim").parameter("limit", limit).parameter("wait", seconds);
        return JsonValue.of(transport.send(request)).get("claims").items(Claim::new);
    }

    /** Ends the jobs for good. Returns the claims that were no longer held, on which it had no effect. */
    public List<Claim> acknowledge(Collection<Claim> claims) {
        return settle("ack", claims, Map.of());
    }

    /** Gives the jobs back, to be claimed again after the delay, in whole seconds. Returns those no longer held. */
    public List<Claim> release(Collection<Claim> claims, Duration delay) {
        return settle("nack", claims, Map.of("delay", delay.toSeconds()));
    }

    /** Starts the leases afresh, for work that takes long. Returns the claims that were no longer held. */
    public List<Claim> extend(Collection<Claim> claims) {
        return settle("extend", claims, Map.of());
    }

    private List<Claim> settle(String verb, Collection<Claim> claims, Map<String, Object> settings) {
        if (claims.isEmpty()) {
            return List.of();
        }
        Map<String, Object> body = new HashMap<>(settings);
        body.put("receipts", claims.stream().map(Claim::receipt).toList());
        Set<String> stale = Set.copyOf(JsonValue.of(transport.send(request(verb).json(body)))
                .get("stale")
                .items(JsonValue::text));
        return claims.stream().filter(claim -> stale.contains(claim.receipt())).toList();
    }

    private Request request(String verb) {
        return Request.of("POST", "v1", "groups", name, verb);
    }
}
