package dev.tamis.server.http;

import com.sun.management.UnixOperatingSystemMXBean;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.impl.ConnectionBase;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Bounds what connections hold before a token has been seen: their number, and the time and memory of unfinished headers.
 * An idle timeout would not, since each trickled byte restarts it.
 *
 * <p>At the limit, the connection that has been longest without a request makes way. So idle ones cannot shut anybody out.
 */
public final class Connections {
    public static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** Some three times what an open stream takes. */
    private static final int HEAP_FOR_EACH = 32 << 10;

    private static final int MOST = 100_000;

    /** Of all connections, one in so many may hold a part of a header. */
    private static final int UNFINISHED_SHARE = 16;

    private final int limit;
    private final Duration timeout;
    private final Map<HttpConnection, Watch> all = new ConcurrentHashMap<>();

    // Guarded by this, and in order of age.
    private final Set<Watch> idle = new LinkedHashSet<>();
    private final Set<Watch> unfinished = new LinkedHashSet<>();
    /** Those that are new or unfinished, with when their header is due by {@link System#nanoTime}. */
    private final Map<Watch, Long> deadlines = new LinkedHashMap<>();

    public Connections(int limit, Duration timeout) {
        this.limit = limit;
        this.timeout = timeout;
    }

    /** Leaves a quarter of the file descriptors to the database and to deliveries. */
    public static int usualLimit() {
        long files = ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? unix.getMaxFileDescriptorCount() / 4 * 3
                : MOST;
        return (int) Math.min(Math.min(MOST, files), Runtime.getRuntime().maxMemory() / HEAP_FOR_EACH);
    }

    public int count() {
        return all.size();
    }

    public synchronized void open(HttpConnection connection) {
        Watch watch = new Watch(connection);
        all.put(connection, watch);
        idle.add(watch);
        deadlines.put(watch, System.nanoTime() + timeout.toNanos());
        connection.closeHandler(closed -> forget(watch));
        watch.channel.pipeline().addBefore("httpDecoder", null, watch);
        if (all.size() > limit) {
            drop(idle.iterator().next());
        }
    }

    /** Passes a request on once the socket has taken the answers before it, which a client could otherwise pile up. */
    public void serve(HttpServerRequest request, Handler<HttpServerRequest> handler) {
        Watch watch = all.get(request.connection());
        if (watch == null) {
            return;
        }
        begin(watch, request);
        if (watch.channel.isWritable()) {
            handler.handle(request);
        } else {
            if (Bodies.isComing(request)) {
                request.pause();
            }
            watch.whenWritable = () -> handler.handle(request);
        }
    }

    /** Call it when a request has been answered. */
    public synchronized void answered(HttpServerRequest request) {
        Watch watch = all.get(request.connection());
        if (watch != null && watch.request != null && watch.request.response() == request.response()) {
            idle.add(watch);
            if (request.isEnded()) {
                // Its handlers hold its body.
                watch.request = null;
            }
        }
    }

    /** Call it regularly. */
    public synchronized void dropLate() {
        long now = System.nanoTime();
        deadlines.entrySet().stream()
                .takeWhile(due -> now - due.getValue() > 0)
                .map(Map.Entry::getKey)
                .toList()
                .forEach(this::drop);
    }

    private synchronized void begin(Watch watch, HttpServerRequest request) {
        watch.request = request;
        watch.requests++;
        unlist(watch);
    }

    private synchronized void noteUnfinished(Watch watch) {
        if (all.containsKey(watch.connection) && unfinished.add(watch)) {
            deadlines.putIfAbsent(watch, System.nanoTime() + timeout.toNanos());
            if (unfinished.size() > Math.max(1, limit / UNFINISHED_SHARE)) {
                drop(unfinished.iterator().next());
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for it.
    private void drop(Watch watch) {
        forget(watch);
        watch.channel.pipeline().firstContext().close();
    }

    private synchronized void forget(Watch watch) {
        all.remove(watch.connection);
        unlist(watch);
    }

    private void unlist(Watch watch) {
        idle.remove(watch);
        unfinished.remove(watch);
        deadlines.remove(watch);
    }

    /** Sees a connection's bytes before they are parsed. Its fields belong to the connection's event loop. */
    private final class Watch extends ChannelInboundHandlerAdapter {
        final HttpConnection connection;
        final Channel channel;
        int requests;

        @Nullable
        HttpServerRequest request;

        @Nullable
        Runnable whenWritable;

        Watch(HttpConnection connection) {
            this.connection = connection;
            channel = ((ConnectionBase) connection).channelHandlerContext().channel();
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object bytes) {
            int before = requests;
            boolean between =
                    request == null || (request.isEnded() && request.response().ended());
            context.fireChannelRead(bytes);
            if (between && requests == before) {
                noteUnfinished(this);
            }
        }

        @Override
        public void channelWritabilityChanged(ChannelHandlerContext context) {
            context.fireChannelWritabilityChanged();
            Runnable next = whenWritable;
            if (next != null && channel.isWritable()) {
                whenWritable = null;
                ((ConnectionBase) connection).context().runOnContext(turn -> next.run());
            }
        }
    }
}
