package dev.tamis.broker.store;

import dev.tamis.broker.Refusal.Kind;

/** JSON's escapes can spell text that a database would alter, so that a condition changed its meaning at a restart. */
public final class Storable {
    private Storable() {}

    /** A cause can quote what another server sent, at any length. PostgreSQL refuses the character U+0000. */
    public static String cause(String text) {
        return text.replaceFirst("(?s)(.{500}).+", "$1...").replaceAll("\\p{Cntrl}", " ");
    }

    public static boolean isStorable(String text) {
        return text.codePoints().noneMatch(Storable::isAltered);
    }

    public static String require(String what, String text) {
        for (int i = 0; i < text.length(); ) {
            int point = text.codePointAt(i);
            if (isAltered(point)) {
                throw Kind.MALFORMED.because("%s cannot hold the character U+%04X".formatted(what, point));
            }
            i += Character.charCount(point);
        }
        return text;
    }

    private static boolean isAltered(int point) {
        return point == 0 || (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE);
    }
}
