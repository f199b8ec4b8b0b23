package dev.tamis.broker.account;

import dev.tamis.broker.Refusal.Kind;
import java.util.regex.Pattern;

/** What a name must be when it is first given. One that is stored already is not held to this. */
public final class NewNames {
    /** Blanks of any width, none included. Hangul's fillers and the empty Braille pattern show nothing either. */
    private static final String BLANK = "\\p{Z}\\p{Cf}\\x{115F}\\x{1160}\\x{2800}\\x{3164}\\x{FFA0}";

    /** The tag that ends an emoji flag is part of something visible. */
    private static final Pattern BLANK_EDGE = Pattern.compile("^[" + BLANK + "]|[" + BLANK + "&&[^\\x{E007F}]]\\z");

    private NewNames() {}

    /** Refuses a name that a person could not tell from another, or from none. */
    public static String require(String name) {
        if (BLANK_EDGE.matcher(name).find()) {
            throw Kind.MALFORMED.because("a new name cannot begin or end with a blank, as '" + name + "' does");
        }
        return name;
    }
}
