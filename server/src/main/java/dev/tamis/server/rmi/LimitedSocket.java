package dev.tamis.server.rmi;

import dev.tamis.broker.log.Reservation;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketImpl;
import org.jspecify.annotations.Nullable;

/** A client's socket, as much of it as RMI uses, with each call held to an {@link CallLimit}. */
@SuppressWarnings("UnsynchronizedOverridesSynchronized") // The real socket has the locks.
final class LimitedSocket extends Socket {
    /** RMI's own is two hours. Its clients close a connection that has been idle for 15 seconds. */
    private static final int SILENCE_MILLIS = 60_000;

    private static final InetAddress UNKNOWN = new InetSocketAddress(0).getAddress();

    /** A servant is told nothing of the connection, but runs on the thread that reads it. */
    private static final ThreadLocal<LimitedSocket> CURRENT = new ThreadLocal<>();

    private final Socket socket;
    private final CallLimit allowance;
    private final Runnable onClose;
    private final Runnable drop;
    /** The memory of the page that is being returned. */
    private @Nullable Reservation answer;

    LimitedSocket(Socket socket, CallLimit allowance, Runnable drop, Runnable onClose) throws SocketException {
        super((SocketImpl) null);
        this.socket = socket;
        this.allowance = allowance;
        this.onClose = onClose;
        this.drop = drop;
        socket.setSoTimeout(SILENCE_MILLIS);
    }

    /** Keeps the reservation until RMI has written the current call's answer, which it does after the servant returns. */
    static Reservation holdForAnswer(Reservation reservation) {
        CURRENT.get().answer = reservation;
        return reservation;
    }

    /**
     * A registry lets any client on its own machine rebind a name, and so collect the others' tokens. It refuses that
     * to a client of unknown origin.
     */
    @Override
    public InetAddress getInetAddress() {
        return UNKNOWN;
    }

    @Override
    public int getPort() {
        return socket.getPort();
    }

    @Override
    public int getLocalPort() {
        return socket.getLocalPort();
    }

    @Override
    public void setTcpNoDelay(boolean on) throws SocketException {
        socket.setTcpNoDelay(on);
    }

    @Override
    public int getSoTimeout() {
        return SILENCE_MILLIS;
    }

    @Override
    public void setSoTimeout(int ignored) {}

    @Override
    public InputStream getInputStream() throws IOException {
        return new FilterInputStream(socket.getInputStream()) {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] target, int start, int length) throws IOException {
                CURRENT.set(LimitedSocket.this);
                endAnswer();
                int count = in.read(target, start, length);
                allowance.count(target, start, Math.max(0, count));
                return count;
            }

            @Override
            public long skip(long bytes) throws IOException {
                return Math.max(0, read(new byte[(int) Math.min(bytes, 4_096)]));
            }
        };
    }

    /** Whatever the server writes is an answer, and ends a call. */
    @Override
    public OutputStream getOutputStream() throws IOException {
        return new FilterOutputStream(socket.getOutputStream()) {
            @Override
            public void write(byte[] source, int start, int length) throws IOException {
                allowance.release();
                if (answer != null) {
                    answer.sending(drop);
                }
                out.write(source, start, length);
            }
        };
    }

    @Override
    public void close() throws IOException {
        allowance.release();
        endAnswer();
        onClose.run();
        socket.close();
    }

    private void endAnswer() {
        if (answer != null) {
            answer.close();
            answer = null;
        }
    }
}
