package dev.tamis.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.StringJoiner;

/** A request in the making, which does not yet know its broker. */
final class Request {
    private final String method;
    private final String path;
    private final StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    private final HttpRequest.Builder builder = HttpRequest.newBuilder();
    private HttpRequest.BodyPublisher body = BodyPublishers.noBody();

    private Request(String method, String path) {
        this.method = method;
        this.path = path;
    }

    static Request of(String method, String... segments) {
        StringBuilder path = new StringBuilder();
        for (String segment : segments) {
            // The server would resolve these away, and the request would reach another route.
            if (segment.isEmpty() || segment.equals(".") || segment.equals("..")) {
                throw new IllegalArgumentException("a name or id cannot be '" + segment + "'");
            }
            path.append('/').append(escape(segment));
        }
        return new Request(method, path.toString());
    }

    /** Takes a path that is escaped already, with any query. */
    static Request at(String method, String target) {
        if (!target.startsWith("/")) {
            throw new IllegalArgumentException("a path starts with '/', as in /v1/subscribers");
        }
        return new Request(method, target);
    }

    static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("*", "%2A");
    }

    Request parameter(String name, Object value) {
        query.add(name + "=" + escape(value.toString()));
        return this;
    }

    Request header(String name, String value) {
        builder.header(name, value);
        return this;
    }

    Request body(byte[] bytes) {
        body = BodyPublishers.ofByteArray(bytes);
        return this;
    }

    Request json(Object value) {
        return header("Content-Type", "application/json").body(JsonOutput.bytes(value));
    }

    HttpRequest to(String baseUrl, String token) {
        return builder.uri(URI.create(baseUrl + path + query))
                .method(method, body)
                .setHeader("Authorization", "Bearer " + token)
                .build();
    }
}
