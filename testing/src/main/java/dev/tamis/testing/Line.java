package dev.tamis.testing;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;

/** A line to a server on this machine. It counts the bytes that cross it, and fails as a network can. */
public final class Line implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final ServerSocket entrance;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean losesAnswer = new AtomicBoolean();
    private final LongAdder requestBytes = new LongAdder();
    private final LongAdder answerBytes = new LongAdder();
    private volatile int serverPort;
    private volatile boolean cut;

    public Line(int serverPort) {
        this.serverPort = serverPort;
        try {
            entrance = new ServerSocket(0, 50, LOOPBACK);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        background(this::accept);
    }

    public String url() {
        return "http://127.0.0.1:" + port();
    }

    public int port() {
        return entrance.getLocalPort();
    }

    /** Breaks every connection, and lets no new one through. */
    public synchronized void cut() {
        cut = true;
        sockets.forEach(this::hangUp);
    }

    public void mend() {
        cut = false;
    }

    /** Mends the line, to a server that has come back on another port. */
    public void mend(int port) {
        serverPort = port;
        mend();
    }

    /** Breaks the connection on which the server next says something, before the client hears it. */
    public void loseNextAnswer() {
        losesAnswer.set(true);
    }

    public long requestBytes() {
        return requestBytes.sum();
    }

    public long answerBytes() {
        return answerBytes.sum();
    }

    @Override
    public void close() throws IOException {
        entrance.close();
        cut();
    }

    private void accept() {
        while (!entrance.isClosed()) {
            try {
                connect(entrance.accept());
            } catch (IOException closed) {
                return;
            }
        }
    }

    private synchronized void connect(Socket client) {
        if (cut) {
            hangUp(client);
            return;
        }
        try {
            Socket server = new Socket(LOOPBACK, serverPort);
            sockets.add(client);
            sockets.add(server);
            background(() -> forward(client, server, requestBytes));
            background(() -> forward(server, client, answerBytes));
        } catch (IOException down) {
            hangUp(client);
        }
    }

    private void forward(Socket from, Socket to, LongAdder count) {
        byte[] buffer = new byte[1 << 16];
        try {
            to.setTcpNoDelay(true);
            InputStream in = from.getInputStream();
            for (int length = in.read(buffer); length > 0; length = in.read(buffer)) {
                if (count == answerBytes && losesAnswer.getAndSet(false)) {
                    return;
                }
                count.add(length);
                to.getOutputStream().write(buffer, 0, length);
            }
        } catch (IOException broken) {
            return;
        } finally {
            hangUp(from);
            hangUp(to);
        }
    }

    private void hangUp(Socket socket) {
        sockets.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void background(Runnable work) {
        Thread thread = new Thread(work, "line");
        thread.setDaemon(true);
        thread.start();
    }
}
