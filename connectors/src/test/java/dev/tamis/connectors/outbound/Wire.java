package dev.tamis.connectors.outbound;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ServerSocketFactory;

/** A server on loopback that keeps the heads of requests, and answers with the very bytes that a test gives it. */
final class Wire implements AutoCloseable {
    static final String OK = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";

    final List<String> heads = new CopyOnWriteArrayList<>();

    /** By the target in a request's first line. */
    final Map<String, String> answers = new ConcurrentHashMap<>();

    /** Where every CONNECT leads, whatever it names. */
    volatile Wire tunnel;

    private final ServerSocket server;

    Wire(ServerSocketFactory sockets) throws IOException {
        server = sockets.createServerSocket(0, 50, InetAddress.getLoopbackAddress());
        inBackground(() -> {
            while (true) {
                Socket socket = server.accept();
                inBackground(() -> serve(socket));
            }
        });
    }

    int port() {
        return server.getLocalPort();
    }

    List<String> firstLines() {
        return heads.stream()
                .map(head -> head.substring(0, head.indexOf(" HTTP/")))
                .toList();
    }

    @Override
    public void close() throws IOException {
        server.close();
    }

    private void serve(Socket socket) throws IOException {
        try (socket) {
            InputStream in = socket.getInputStream();
            StringBuilder head = new StringBuilder();
            for (int next = in.read(); next >= 0; next = in.read()) {
                if (head.append((char) next).indexOf("\r\n\r\n") >= 0) {
                    heads.add(head.toString());
                    String[] line = head.toString().split(" ");
                    head.setLength(0);
                    socket.getOutputStream()
                            .write((line[0].equals("CONNECT")
                                            ? "HTTP/1.1 200 OK\r\n\r\n"
                                            : answers.getOrDefault(line[1], OK))
                                    .getBytes(UTF_8));
                    if (line[0].equals("CONNECT")) {
                        try (Socket far = new Socket(InetAddress.getLoopbackAddress(), tunnel.port())) {
                            inBackground(() -> far.getInputStream().transferTo(socket.getOutputStream()));
                            in.transferTo(far.getOutputStream());
                        }
                    }
                }
            }
        }
    }

    private interface Work {
        void run() throws IOException;
    }

    private static void inBackground(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException closed) {
                return;
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
