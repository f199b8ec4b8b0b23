package dev.tamis.engine.tape;

import org.jspecify.annotations.Nullable;

/** Escapes XML text to the letter as Saxon does, so that a result does not show which of the two made it. */
public final class XmlText {
    private XmlText() {}

    public static void escape(String text, boolean inAttribute, StringBuilder out) {
        int plain = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            String reference = c > '>' && c < 0x7F ? null : reference(c, inAttribute);
            if (reference != null) {
                out.append(text, plain, i).append(reference);
                plain = i + 1;
            }
        }
        if (plain == 0) {
            out.append(text);
        } else {
            out.append(text, plain, text.length());
        }
    }

    /** Writes the value of an attribute, from its equals sign on. */
    public static void value(String value, StringBuilder out) {
        escape(value, true, out.append("=\""));
        out.append('"');
    }

    /** Returns null if the character stands for itself. */
    public static @Nullable String reference(char c, boolean inAttribute) {
        return switch (c) {
            case '<' -> "&lt;";
            case '>' -> "&gt;";
            case '&' -> "&amp;";
            case '\r' -> "&#xD;";
            case '"' -> inAttribute ? "&#34;" : null;
            case '\n' -> inAttribute ? "&#xA;" : null;
            case '\t' -> inAttribute ? "&#x9;" : null;
            default -> Character.isISOControl(c) || c == 0x2028 ? "&#x" + Integer.toHexString(c) + ";" : null;
        };
    }
}
