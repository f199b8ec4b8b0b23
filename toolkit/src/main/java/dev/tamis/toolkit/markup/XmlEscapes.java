package dev.tamis.toolkit.markup;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.tamis.engine.tape.XmlText;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** How the characters below {@link #END} are written in one kind of place. XML's references are spelled as Saxon's. */
final class XmlEscapes {
    static final int END = 0xA0;

    private XmlEscapes() {}

    /** For names, comments and string values. In each table, null means that a character stands for itself. */
    static byte[][] verbatim(boolean inJson) {
        return table(c -> null, inJson);
    }

    static byte[][] text(boolean inJson) {
        return table(c -> XmlText.reference((char) c, false), inJson);
    }

    static byte[][] attribute(boolean inJson) {
        return table(c -> XmlText.reference((char) c, true), inJson);
    }

    private static byte[][] table(IntFunction<@Nullable String> inXml, boolean inJson) {
        byte[][] table = new byte[END][];
        for (int c = 0; c < END; c++) {
            String xml = Objects.requireNonNullElse(inXml.apply(c), Character.toString(c));
            String written = inJson ? new String(JsonStringEncoder.getInstance().quoteAsString(xml)) : xml;
            if (written.length() > 1 || c >= 0x80) {
                table[c] = written.getBytes(StandardCharsets.UTF_8);
            }
        }
        return table;
    }
}
