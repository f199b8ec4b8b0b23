package dev.tamis.connectors.outbound;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tamis.broker.HttpUrl;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.store.Pools;
import dev.tamis.broker.store.WorkerPool;
import dev.tamis.connectors.outbound.Proxies.Proxy;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the way to a URL, if it may be requested. A request connects to an address that was vetted, or to a proxy. */
public final class Gate implements AutoCloseable {
    private static final int VETTING_SECONDS = 5;
    private static final int UNRESOLVED_REMEMBERED = 10_000;

    /** Resolvers disagree on numbers such as 010.0.0.1, so a proxy is told the address that was vetted. */
    private static final Pattern NUMERIC = Pattern.compile("(.*\\.)?([0-9]+|0x\\p{XDigit}*)\\.?");

    /**
     * How to reach a URL.
     *
     * @param addresses at least one: those of the proxy if there is one, and otherwise those of the URL's host
     */
    record Way(
            HttpUrl url,
            List<InetAddress> addresses,
            @Nullable Proxy proxy) {}

    private final Targets targets;
    private final Proxies proxies;
    private final HostResolver resolver;

    // A lookup holds a thread, so requests for one host share one.
    private final Map<String, CompletableFuture<List<InetAddress>>> underWay = new ConcurrentHashMap<>();
    private final WorkerPool resolving = Pools.RESOLVING.start();
    private final WorkerPool retrying = Pools.RESOLVING_AGAIN.start();
    private final Cache<String, Boolean> unresolved = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(UNRESOLVED_REMEMBERED)
            .build();

    public Gate(Targets targets, HostResolver resolver, Proxies proxies) {
        this.proxies = proxies;
        this.targets = targets;
        this.resolver = resolver;
    }

    /** Fails with {@link ForbiddenHost} if the URL leads where requests may not go. */
    CompletableFuture<Way> wayTo(HttpUrl url) {
        return CompletableFuture.completedFuture(url)
                .thenApply(proxies::of)
                .thenCompose(proxy -> proxy.isPresent()
                        ? through(proxy.get(), url)
                        : permitted(url.host()).thenApply(addresses -> new Way(url, addresses, null)));
    }

    /** Refuses a URL that is barred, and calls it {@code what}. A name with no address yet passes, until it is used. */
    public CompletableFuture<Void> vet(String what, String url) {
        return wayTo(HttpUrl.parse(what, url))
                .orTimeout(VETTING_SECONDS, TimeUnit.SECONDS)
                .handle((way, failure) -> {
                    if (failure != null && FailureMessages.unwrap(failure) instanceof ForbiddenHost barred) {
                        throw Kind.MALFORMED.because(what + ": " + barred.getMessage());
                    }
                    return null;
                });
    }

    @Override
    public void close() {
        resolving.close();
        retrying.close();
    }

    /** A proxy resolves the name again, and takes any of its addresses. So all must be permitted. */
    private CompletableFuture<Way> through(Proxy proxy, HttpUrl url) {
        String host = url.host();
        CompletableFuture<List<InetAddress>> target = addressesOf(host).exceptionally(failure -> {
            if (!targets.permitUnseen(host)) {
                throw new CompletionException(FailureMessages.unwrap(failure));
            }
            return List.of();
        });
        return target.thenCompose(all -> {
            if (!all.stream().allMatch(address -> targets.permit(host, address))) {
                throw new ForbiddenHost(host);
            }
            HttpUrl plain = all.isEmpty() || !NUMERIC.matcher(host).matches()
                    ? url
                    : new HttpUrl(url.secure(), Dialer.literal(all.get(0)), url.port(), url.target());
            return addressesOf(proxy.host()).exceptionally(unknown -> List.of()).thenApply(relay -> {
                // To a proxy on another machine, loopback would mean that machine.
                if (isLoopback(all) && !isLoopback(relay)) {
                    return new Way(url, all, null);
                } else if (relay.isEmpty()) {
                    throw new CompletionException(
                            new UnknownHostException("no address was found for the broker's proxy"));
                }
                return new Way(plain, relay, proxy);
            });
        });
    }

    private static boolean isLoopback(List<InetAddress> addresses) {
        return addresses.stream().anyMatch(InetAddress::isLoopbackAddress);
    }

    private CompletableFuture<List<InetAddress>> addressesOf(String host) {
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
        return literal == null ? lookUp(host) : CompletableFuture.completedFuture(List.of(literal));
    }

    private CompletableFuture<List<InetAddress>> permitted(String host) {
        return addressesOf(host).thenApply(all -> {
            List<InetAddress> permitted = all.stream()
                    .filter(address -> targets.permit(host, address))
                    .toList();
            if (permitted.isEmpty()) {
                throw new ForbiddenHost(host);
            }
            return permitted;
        });
    }

    private CompletableFuture<List<InetAddress>> lookUp(String host) {
        CompletableFuture<List<InetAddress>> lookup = underWay.computeIfAbsent(
                host,
                name -> (unresolved.getIfPresent(name) == null ? resolving : retrying).supply(() -> resolve(name)));
        return lookup.whenComplete((addresses, failure) -> underWay.remove(host, lookup));
    }

    private List<InetAddress> resolve(String host) {
        try {
            List<InetAddress> addresses = resolver.resolve(host);
            unresolved.invalidate(host);
            return addresses;
        } catch (UnknownHostException e) {
            unresolved.put(host, true);
            throw new CompletionException(new UnknownHostException("no address was found for " + host));
        }
    }
}
