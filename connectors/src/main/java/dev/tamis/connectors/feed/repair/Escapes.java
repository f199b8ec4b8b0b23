package dev.tamis.connectors.feed.repair;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Entities;

/** Writes text so that XML allows it. References that mean something stay. */
final class Escapes {
    private static final Pattern REFERENCE =
            Pattern.compile("&(?:#([0-9]{1,7})|#[xX]([0-9a-fA-F]{1,6})|([A-Za-z_][\\w.-]{0,40}));");

    private final StringBuilder out;
    private final Set<String> entities;
    private final Set<Defect> damage;

    /** Takes the names of the entities that the document declares. */
    Escapes(StringBuilder out, Set<String> entities, Set<Defect> damage) {
        this.out = out;
        this.entities = entities;
        this.damage = damage;
    }

    /** Writes character data, or an attribute's value for double quotes. */
    void text(String text) {
        Matcher reference = REFERENCE.matcher(text);
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '&' && reference.region(i, text.length()).lookingAt() && reference(reference)) {
                i = reference.end() - 1;
            } else if (c == '&') {
                damage.add(Defect.AMPERSAND);
                out.append("&amp;");
            } else if (c == '<' || c == '>' || c == '"') {
                out.append("&#").append((int) c).append(';');
            } else {
                out.append(allowed(c));
            }
        }
    }

    /** Writes a whole CDATA section. */
    void section(String section) {
        for (int i = 0; i < section.length(); i++) {
            out.append(allowed(section.charAt(i)));
        }
    }

    /** Returns false, and writes nothing, for a name that is no entity's. */
    private boolean reference(Matcher reference) {
        String name = reference.group(3);
        if (name != null) {
            boolean known = entities.contains(name) || Entities.isNamedEntity(name);
            out.append(known ? reference.group() : "");
            return known;
        }
        int point = reference.group(1) != null
                ? Integer.parseInt(reference.group(1))
                : Integer.parseInt(reference.group(2), 16);
        if (point > Character.MAX_CODE_POINT) {
            return false;
        } else if (Character.isBmpCodePoint(point) && Character.isSurrogate((char) point)) {
            // Some writers give an emoji as its two halves. Written raw, they join; one alone cannot be encoded.
            damage.add(Defect.CHARACTER);
            out.append((char) point);
        } else {
            out.append("&#")
                    .append(Character.isBmpCodePoint(point) ? (int) allowed((char) point) : point)
                    .append(';');
        }
        return true;
    }

    private char allowed(char c) {
        if ((c >= ' ' && c < 0xFFFE) || c == '\n' || c == '\r' || c == '\t') {
            return c;
        }
        damage.add(Defect.CHARACTER);
        return ' ';
    }
}
