package dev.tamis.broker.account;

import dev.tamis.broker.Refusal.Kind;
import java.util.regex.Pattern;

/** What a name must be when it is first given. One that is stored already is not held to this. */
public final class NewNames {
    /** Blanks of any width, none included. The tag that ends an emoji flag is part of something visible. */
    private static final Pattern BLANK_EDGE = Pattern.compile("^[\\p{Z}\\p{Cf}]|[\\p{Z}\\p{Cf}&&[^\\x{E007F}]]\\z");

    private NewNames() {}

    /** Refuses a name that a person could not tell from another, or from none. */
    public static String require(String name) {
        if (BLANK_EDGE.matcher(name).find()) {
            throw Kind.MALFORMED.because("a new name cannot begin or end with a blank, as '" + name + "' does");
        }
        return name;
    }
}
