package dev.tamis.connectors.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tamis.connectors.feed.repair.Decoding;
import dev.tamis.connectors.feed.repair.Defect;
import dev.tamis.connectors.feed.repair.Repair;
import dev.tamis.engine.read.Format;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.read.XmlElement;
import dev.tamis.engine.schema.MessageCheck;
import java.nio.charset.Charset;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A feed or an OPML document, repaired if it had to be.
 *
 * @param xml well-formed, in UTF-8
 */
record Document(Payload xml, XmlElement root, Set<Defect> damage) {
    private static final int MOST_ELEMENTS = 500_000;
    private static final Pattern ENCODING =
            Pattern.compile("\\A(\\s*<\\?xml\\s[^>]{0,100}?)encoding\\s*=\\s*[\"'][^\"'>]*[\"']");

    /** Throws the first fault, as a {@link MalformedInput}, if there is no repairing it. */
    static Document read(byte[] bytes, @Nullable Charset served) {
        Set<Defect> damage = EnumSet.noneOf(Defect.class);
        return read(Decoding.text(bytes, served, damage), damage);
    }

    /** Takes the damage that decoding has found, and adds to it. */
    static Document read(String text, Set<Defect> damage) {
        try {
            return parse(ENCODING.matcher(text).replaceFirst("$1"), damage);
        } catch (MalformedInput fault) {
            if (fault.overLimit()) {
                throw fault;
            }
            Set<Defect> mended = EnumSet.noneOf(Defect.class);
            String repaired = Repair.of(text, mended).orElseThrow(() -> fault);
            damage.addAll(mended.isEmpty() ? Set.of(Defect.MARKUP) : mended);
            return parse(repaired, damage);
        }
    }

    List<String> repairs() {
        return damage.stream().map(Defect::words).toList();
    }

    private static Document parse(String text, Set<Defect> damage) {
        Payload xml = new Payload(text.getBytes(UTF_8), UTF_8, Map.of(), Set.of());
        if (!text.stripLeading().startsWith("<") && new MessageCheck(ReadLimits.DEFAULT).formatOf(xml) == Format.JSON) {
            throw new MalformedInput(1, 1, "it is JSON, and not XML", false);
        }
        return new Document(xml, XmlElement.read(xml, ReadLimits.DEFAULT, Document::admit), damage);
    }

    private static boolean admit(XmlElement element, int nth) {
        if (nth > MOST_ELEMENTS) {
            throw new MalformedInput(1, 1, "it has more than the limit of " + MOST_ELEMENTS + " elements", true);
        }
        return true;
    }
}
