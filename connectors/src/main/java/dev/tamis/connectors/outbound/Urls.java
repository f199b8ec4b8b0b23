package dev.tamis.connectors.outbound;

import java.net.MalformedURLException;
import java.net.URL;
import java.util.regex.Pattern;

/** Resolves relative URLs as browsers do, since that is what the writers of feeds and redirects try them with. */
public final class Urls {
    private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*:");

    private Urls() {}

    /** Leaves the reference as it is if it is absolute, or cannot be made so. */
    public static String resolve(String base, String reference) {
        try {
            // Unlike URI, this class takes blanks and the like. Nothing is opened or compared.
            URL from = new URL(base);
            return SCHEME.matcher(reference).lookingAt()
                    ? reference
                    : new URL(from, reference.startsWith("?") ? from.getPath() + reference : reference).toString();
        } catch (MalformedURLException e) {
            return reference;
        }
    }
}
