package dev.tamis.system.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Takes webhooks on loopback, and refuses those whose path says so. */
final class Receiver implements AutoCloseable {
    private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    private final Map<String, List<JsonNode>> received = new ConcurrentHashMap<>();

    Receiver() throws IOException {
        server.createContext("/", exchange -> {
            String name = exchange.getRequestURI().getPath().substring(1);
            at(name).add(Http.json(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8)));
            exchange.sendResponseHeaders(name.equals("refusing") ? 500 : 204, -1);
            exchange.close();
        });
        server.start();
    }

    String url(String name) {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/" + name;
    }

    /** Returns the ids of the messages that came, in order. */
    List<Long> ids(String name) {
        return at(name).stream()
                .map(notification -> notification.get("messageId").asLong())
                .toList();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private List<JsonNode> at(String name) {
        return received.computeIfAbsent(name, first -> new CopyOnWriteArrayList<>());
    }
}
