package dev.tamis.server.rmi;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** The one port of the registry and the broker. RMI gives each connection a thread, so their number is bounded. */
public final class RmiPort extends ServerSocket {
    private static final int CONNECTIONS = 1_000;

    private final @Nullable SSLContext tls;
    private final int bodyBytes;
    private final Predicate<String> isToken;
    private final long budget = Runtime.getRuntime().maxMemory() / 16;
    private final AtomicLong held = new AtomicLong();
    private final Set<Socket> open = ConcurrentHashMap.newKeySet();

    public RmiPort(InetAddress address, int port, @Nullable SSLContext tls, int bodyBytes, Predicate<String> isToken)
            throws IOException {
        super(port, CONNECTIONS, address);
        this.tls = tls;
        this.isToken = isToken;
        this.bodyBytes = bodyBytes;
    }

    @Override
    public Socket accept() throws IOException {
        while (true) {
            Socket plain = super.accept();
            if (open.size() < CONNECTIONS) {
                Socket socket = tls == null ? plain : tls.getSocketFactory().createSocket(plain, null, true);
                Socket connection = new LimitedSocket(
                        socket,
                        new CallLimit(bodyBytes, budget, held, isToken),
                        () -> drop(plain),
                        () -> open.remove(plain));
                open.add(plain);
                return connection;
            }
            plain.close();
        }
    }

    /** Closes the port and every connection. */
    public void hangUp() throws IOException {
        close();
        for (Socket socket : open) {
            socket.close();
        }
    }

    /** Closes beneath TLS, whose own closing would wait for the write that is stuck. */
    private static void drop(Socket plain) {
        try {
            plain.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
