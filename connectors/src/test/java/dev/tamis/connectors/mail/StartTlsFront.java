package dev.tamis.connectors.mail;

import dev.tamis.testing.Certificate;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLSocket;

/** GreenMail has no STARTTLS. This adds it in front, and passes on nothing that is not encrypted. */
final class StartTlsFront implements AutoCloseable {
    /** What clients said before TLS began. */
    final List<String> inTheClear = new CopyOnWriteArrayList<>();

    volatile boolean offersTls = true;

    /** If it is set, a command and the reply that it gets instead of being passed on. */
    volatile Map.Entry<String, String> refusal;

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final int behind;
    private volatile boolean down;

    StartTlsFront(int behind) throws IOException {
        this.behind = behind;
        threads.submit(() -> {
            while (true) {
                Socket client = listener.accept();
                sockets.add(client);
                threads.submit(() -> serve(client));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    /** While it is down it drops every connection, but keeps its port. */
    void setDown(boolean down) throws IOException {
        this.down = down;
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        setDown(true);
        threads.shutdown();
    }

    private long serve(Socket client) throws IOException {
        try (client) {
            if (down || !negotiate(client)) {
                return 0;
            }
            try (Socket server = new Socket("127.0.0.1", behind);
                    SSLSocket secure = (SSLSocket)
                            Certificate.installed().trust().getSocketFactory().createSocket(client, null, true)) {
                client.setTcpNoDelay(true);
                server.setTcpNoDelay(true);
                lines(server).readLine(); // The client has had a greeting.
                threads.submit(() -> server.getInputStream().transferTo(secure.getOutputStream()));
                BufferedReader in = lines(secure);
                for (String line = in.readLine(); line != null; line = in.readLine()) {
                    Map.Entry<String, String> refused = refusal;
                    if (refused != null && line.startsWith(refused.getKey())) {
                        say(secure.getOutputStream(), refused.getValue());
                    } else {
                        say(server.getOutputStream(), line);
                    }
                }
                return 0;
            }
        }
    }

    private boolean negotiate(Socket client) throws IOException {
        OutputStream out = client.getOutputStream();
        BufferedReader in = lines(client);
        say(out, "220 ready");
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            inTheClear.add(line);
            if (line.equals("STARTTLS")) {
                say(out, "220 go ahead");
                return true;
            }
            say(out, offersTls ? "250-hello\r\n250 STARTTLS" : "250-hello\r\n250 AUTH PLAIN LOGIN");
        }
        return false;
    }

    private static BufferedReader lines(Socket socket) throws IOException {
        return new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.US_ASCII));
    }

    private static void say(OutputStream out, String reply) throws IOException {
        out.write((reply + "\r\n").getBytes(StandardCharsets.US_ASCII));
    }
}
