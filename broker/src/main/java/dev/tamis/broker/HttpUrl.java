package dev.tamis.broker;

import dev.tamis.broker.Refusal.Kind;
import java.net.IDN;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A URL as a request spells it. It is read as leniently as in a browser, since that is where people copy it from: {@link
 * URI} takes neither a blank or {@code |}, nor a host with {@code _} or {@code é}.
 *
 * @param host in ASCII and lower case; an IPv6 address has its brackets
 * @param target the path and any query, percent-encoded. It is empty if both are.
 */
public record HttpUrl(boolean secure, String host, int port, String target) {
    private static final int MOST_CHARACTERS = 2_048;
    private static final Pattern PARTS = Pattern.compile("(?is)http(s?)://([^/?#]*)([^?#]*)([^#]*).*");
    private static final Pattern AUTHORITY = Pattern.compile("(\\[[\\w:.%]+]|[^:\\[]+)(?::([0-9]*))?");
    private static final Pattern NAME = Pattern.compile("[\\w-]++(?:\\.[\\w-]++)*+\\.?");
    private static final Pattern NO_TEXT = Pattern.compile("[\\p{Cntrl}\\p{Cs}]");

    /** Java has the rules of 2003, under which these lead to another host than they do today: faß.de to fass.de. */
    private static final Pattern DEVIATIONS = Pattern.compile("[ßẞς\u200C\u200D]");

    private static final String UNSAFE = "%%(?!\\p{XDigit}{2})|[^\\w!$&'()*+,./:;=?@~%%%s-]";
    private static final Pattern UNSAFE_IN_PATH = Pattern.compile(UNSAFE.formatted(""));
    private static final Pattern UNSAFE_IN_QUERY = Pattern.compile(UNSAFE.formatted("\\[\\]"));
    private static final HexFormat ESCAPES = HexFormat.of().withPrefix("%").withUpperCase();

    /** Reads a URL that is to be stored. A refusal calls it {@code what}. */
    public static HttpUrl check(String what, String text) {
        if (text.length() > MOST_CHARACTERS) {
            throw Kind.MALFORMED.because(what + " has at most " + MOST_CHARACTERS + " characters");
        }
        return parse(what, text);
    }

    /** Reads a URL of any length. A refusal calls it {@code what}. */
    public static HttpUrl parse(String what, String text) {
        Matcher parts = PARTS.matcher(text.strip());
        if (!parts.matches()) {
            throw Kind.MALFORMED.because(what + " must start with https:// or http://");
        } else if (NO_TEXT.matcher(text.strip()).find()) {
            throw Kind.MALFORMED.because(what + " is not a URL: it has a control character");
        } else if (parts.group(2).contains("@")) {
            throw Kind.MALFORMED.because(what + " cannot hold a user or a password");
        } else if (DEVIATIONS.matcher(parts.group(2)).find()) {
            throw Kind.MALFORMED.because(what + " has ß, ς or a joiner in its host, so give that in its xn-- form");
        }
        boolean secure = !parts.group(1).isEmpty();
        Matcher authority = AUTHORITY.matcher(parts.group(2));
        try {
            if (authority.matches()) {
                int port = authority.group(2) == null ? usualPort(secure) : Integer.parseInt(authority.group(2));
                String target = escape(UNSAFE_IN_PATH, parts.group(3)) + escape(UNSAFE_IN_QUERY, parts.group(4));
                if (port > 0 && port <= 65_535) {
                    return new HttpUrl(secure, asciiHost(authority.group(1)), port, target);
                }
            }
        } catch (IllegalArgumentException noHost) {
            throw Kind.MALFORMED.because(what + " has no valid host");
        }
        throw Kind.MALFORMED.because(what + " has no valid host and port");
    }

    /** Returns a host as requests spell it, or throws {@link IllegalArgumentException} if it is none. */
    public static String asciiHost(String host) {
        if (host.startsWith("[")) {
            return URI.create("//" + host).getHost().toLowerCase(Locale.ROOT);
        }
        String ascii = NAME.matcher(host).matches() ? host : IDN.toASCII(host, IDN.ALLOW_UNASSIGNED);
        if (!NAME.matcher(ascii).matches()) {
            throw new IllegalArgumentException("'" + host + "' is no host");
        }
        return ascii.toLowerCase(Locale.ROOT);
    }

    /** Returns the host, with the port unless that is the usual one. */
    public String authority() {
        return port == usualPort(secure) ? host : host + ":" + port;
    }

    /** Returns the target as a request's first line has it. */
    public String requestTarget() {
        return target.startsWith("/") ? target : "/" + target;
    }

    @Override
    public String toString() {
        return (secure ? "https://" : "http://") + authority() + target;
    }

    private static int usualPort(boolean secure) {
        return secure ? 443 : 80;
    }

    private static String escape(Pattern unsafe, String text) {
        return unsafe.matcher(text)
                .replaceAll(found -> ESCAPES.formatHex(found.group().getBytes(StandardCharsets.UTF_8)));
    }
}
