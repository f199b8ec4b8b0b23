package dev.tamis.toolkit.markup;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.nio.charset.StandardCharsets;
import java.util.function.IntFunction;

/** How the characters below {@link #END} are written in one kind of place. XML's references are spelled as Saxon's. */
final class XmlEscapes {
    static final int END = 0xA0;

    private XmlEscapes() {}

    /** For names, comments and string values. In each table, null means that a character stands for itself. */
    static byte[][] verbatim(boolean inJson) {
        return table(Character::toString, inJson);
    }

    static byte[][] text(boolean inJson) {
        return table(c -> c == '\n' || c == '\t' || c == '"' ? Character.toString(c) : reference(c), inJson);
    }

    static byte[][] attribute(boolean inJson) {
        return table(XmlEscapes::reference, inJson);
    }

    private static String reference(int c) {
        return switch (c) {
            case '<' -> "&lt;";
            case '>' -> "&gt;";
            case '&' -> "&amp;";
            case '"' -> "&#34;";
            case '\n' -> "&#xA;";
            case '\r' -> "&#xD;";
            default -> Character.isISOControl(c) ? "&#x" + Integer.toHexString(c) + ";" : Character.toString(c);
        };
    }

    private static byte[][] table(IntFunction<String> inXml, boolean inJson) {
        byte[][] table = new byte[END][];
        for (int c = 0; c < END; c++) {
            String xml = inXml.apply(c);
            String written = inJson ? new String(JsonStringEncoder.getInstance().quoteAsString(xml)) : xml;
            if (written.length() > 1 || c >= 0x80) {
                table[c] = written.getBytes(StandardCharsets.UTF_8);
            }
        }
        return table;
    }
}
