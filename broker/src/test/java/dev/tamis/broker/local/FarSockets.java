package dev.tamis.broker.local;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.SocketFactory;

/** Sockets that time out as if every host were 20 ms away. PostgreSQL's driver makes this factory by its name. */
public final class FarSockets extends SocketFactory {
    /** Every port that was tried, in order. */
    static final List<Integer> PORTS = new CopyOnWriteArrayList<>();

    private static final int ROUND_TRIP_MILLIS = 20;

    @Override
    public Socket createSocket() {
        return new Socket() {
            @Override
            public void connect(SocketAddress address, int timeoutMillis) throws IOException {
                PORTS.add(((InetSocketAddress) address).getPort());
                if (timeoutMillis > 0 && timeoutMillis < ROUND_TRIP_MILLIS) {
                    throw new SocketTimeoutException("connect timed out");
                }
                super.connect(address, timeoutMillis);
            }
        };
    }

    @Override
    public Socket createSocket(String host, int port) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
        throw new UnsupportedOperationException();
    }
}
