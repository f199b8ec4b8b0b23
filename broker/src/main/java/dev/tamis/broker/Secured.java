package dev.tamis.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tamis.broker.Refusal.Kind;
import java.io.ByteArrayOutputStream;
import java.util.Base64;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A URL, and the headers that go with each request to it. The URL may be shown, since any {@code user:password@} has
 * become a header. The headers' values are never shown, and go to no other server.
 */
public record Secured(String url, Map<String, String> headers) {
    private static final int MOST_HEADERS = 32;
    private static final int MOST_CHARACTERS = 8 << 10;
    private static final String AUTHORIZATION = "Authorization";
    private static final Pattern USER = Pattern.compile("(?is)(\\s*https?://)([^/?#]*)@(.*)");
    private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");
    private static final Pattern NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
    private static final Pattern VALUE = Pattern.compile("[\\t -~]*");

    /** These frame a request, or sign it. */
    private static final Pattern RESERVED = Pattern.compile(
            "(?i)host|connection|keep-alive|upgrade|te|trailer|expect|transfer-encoding|content-(length|encoding)"
                    + "|proxy-.*|webhook-(id|timestamp|signature)");

    public Secured {
        headers = Collections.unmodifiableMap(inAnyCase(headers));
    }

    /**
     * Checks what a request gives. A refusal calls the URL {@code what}, and quotes no secret.
     *
     * @param given null to keep the headers from before, if the URL leads to the same server
     */
    public static Secured of(String what, String url, @Nullable Map<String, String> given, @Nullable Secured before) {
        Matcher user = USER.matcher(url);
        String bare = user.matches() ? user.group(1) + user.group(3) : url;
        HttpUrl parsed = HttpUrl.check(what, bare);
        Map<String, String> headers =
                inAnyCase(given != null ? given : before != null ? before.headersFor(parsed) : Map.of());
        if (given != null && headers.size() < given.size()) {
            throw Kind.MALFORMED.because("'headers' has a name twice, in different letter case");
        }
        if (user.matches() && headers.put(AUTHORIZATION, basic(user.group(2))) != null && given != null) {
            throw Kind.MALFORMED.because(what + " has a user, so 'headers' cannot have " + AUTHORIZATION);
        }
        check(headers);
        return new Secured(bare, headers);
    }

    /** Returns a URL without any user and password, even if it is not valid. */
    public static String shown(String url) {
        return USER.matcher(url).replaceFirst("$1$3");
    }

    public List<String> names() {
        return List.copyOf(headers.keySet());
    }

    /** Returns the headers if the target is this URL's server, or that server's usual step from http to https. */
    public Map<String, String> headersFor(HttpUrl target) {
        HttpUrl own = HttpUrl.parse("the URL", url);
        return own.authority().equals(target.authority()) && (target.secure() || !own.secure()) ? headers : Map.of();
    }

    @Override
    public String toString() {
        return url;
    }

    private static void check(Map<String, String> headers) {
        int characters = 0;
        for (Map.Entry<String, String> header : headers.entrySet()) {
            String name = header.getKey();
            characters += name.length() + header.getValue().length();
            if (headers.size() > MOST_HEADERS || characters > MOST_CHARACTERS) {
                throw Kind.MALFORMED.because(
                        "'headers' has at most %d headers and %,d characters".formatted(MOST_HEADERS, MOST_CHARACTERS));
            } else if (!NAME.matcher(name).matches()) {
                throw Kind.MALFORMED.because("a header's name has only letters, digits and marks such as '-'");
            } else if (RESERVED.matcher(name).matches()) {
                throw Kind.MALFORMED.because("the header '" + name + "' is the broker's to set");
            } else if (!VALUE.matcher(header.getValue()).matches()) {
                throw Kind.MALFORMED.because("the header '" + name + "' can hold only printable ASCII");
            }
        }
    }

    /** Escapes stand for bytes, and a percent sign that starts none is itself, as in a browser. */
    private static String basic(String user) {
        String pair = user.contains(":") ? user : user + ":";
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int done = 0;
        for (Matcher escape = ESCAPE.matcher(pair); escape.find(); done = escape.end()) {
            bytes.writeBytes(pair.substring(done, escape.start()).getBytes(UTF_8));
            bytes.write(HexFormat.fromHexDigits(escape.group(1)));
        }
        bytes.writeBytes(pair.substring(done).getBytes(UTF_8));
        return "Basic " + Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    private static Map<String, String> inAnyCase(Map<String, String> headers) {
        Map<String, String> sorted = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        sorted.putAll(headers);
        return sorted;
    }
}
