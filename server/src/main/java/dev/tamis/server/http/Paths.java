package dev.tamis.server.http;

import io.vertx.core.http.HttpMethod;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the paths that the router would tidy into others, which name something else. */
final class Paths {
    private static final Pattern DOTS = Pattern.compile("/(?:\\.|%2[eE]){1,2}(?:/|$)");
    private static final Pattern EMPTY = Pattern.compile("[^/]//");

    private Paths() {}

    static Optional<String> faultOf(HttpMethod method, String path) {
        if (DOTS.matcher(path).find()) {
            return Optional.of("'.' and '..' cannot be a part of a path, escaped or not");
        }
        if (EMPTY.matcher(path).find()) {
            return Optional.of("a part of the path is empty");
        }
        // Browsers and curl turn ".../subscriptions/.." into the subscriber's path and a slash, before they send it.
        if (method.equals(HttpMethod.DELETE) && path.endsWith("/")) {
            return Optional.of("the path of a DELETE cannot end with '/'");
        }
        return path.indexOf('%') < 0 || isUtf8(path)
                ? Optional.empty()
                : Optional.of("the path is malformed: its escapes must spell UTF-8");
    }

    /** Decoding would turn all other bytes into one character, and so different names into the same. */
    private static boolean isUtf8(String path) {
        try {
            byte[] bytes = URLDecoder.decode(path, StandardCharsets.ISO_8859_1).getBytes(StandardCharsets.ISO_8859_1);
            StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes));
            return true;
        } catch (IllegalArgumentException | CharacterCodingException e) {
            return false;
        }
    }
}
