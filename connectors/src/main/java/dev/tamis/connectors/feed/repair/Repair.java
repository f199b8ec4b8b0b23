package dev.tamis.connectors.feed.repair;

import dev.tamis.engine.read.MalformedInput;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rewrites a feed that is not well-formed, in one pass. An HTML parser would accept it too, but reads the
 * {@code &copy=1} of a link as a symbol, and does not tell a whole item from one that was cut off.
 */
public final class Repair {
    private static final String PART = "[\\p{L}_][\\p{L}\\p{Nd}_.-]*+";
    private static final String NAME = PART + "(?::" + PART + ")?+";
    private static final Pattern ROOT =
            Pattern.compile("(?s)<!--.*?-->|(<(?:" + PART + ":)?(?:rss|feed|RDF|opml)[\\s>])");
    private static final Pattern ENTITY =
            Pattern.compile("<!ENTITY\\s++([\\w.-]++)\\s++(?:\"[^\"<%]*+\"|'[^'<%]*+')\\s*+>");
    private static final Pattern DECLARATION =
            Pattern.compile("(?s)<\\?.*?\\?>|<!--.*?-->|<!DOCTYPE[^<>]*+(?:<[^<>]*+>[^<>]*+)*+>");
    private static final Pattern END_TAG = Pattern.compile("</(" + NAME + ")\\s*+>");
    private static final Pattern TAG_NAME = Pattern.compile("<(" + NAME + ")");
    private static final Pattern TAG_CLOSE = Pattern.compile("\\s*+(/?)>");

    /** A value that has quotes or tags within it ends at the first quote after which the tag goes on as tags do. */
    private static final Pattern ATTRIBUTE = Pattern.compile("\\s*+(" + NAME + ")(?:\\s*+=\\s*+(?:"
            + "(?<quote>[\"'])(?<plain>[^<]*?)\\k<quote>" + "(?=(?:\\s++" + NAME + "){0,9}+\\s*+/?>|(?:\\s*+" + NAME
            + "){1,9}+\\s*+=)"
            + "|(?<again>[\"'])(?<marked>.{0,2000}?)\\k<again>(?=\\s*+/>|\\s++" + NAME + "\\s*+=\\s*+[\"'])"
            + "|(?<last>[\"'])(?<loose>.{0,2000}?)\\k<last>"
            + "|(?<bare>[^\\s<>\"']+?)(?=\\s|/?>)))?");

    private final String text;
    private final CharSequence rationed;
    private final Set<Defect> damage;
    private final StringBuilder out = new StringBuilder();
    private final Set<String> entities = new HashSet<>();
    private final Escapes escapes;
    private final OpenElements elements;
    private final Matcher matcher;
    private int at;

    private Repair(String text, Set<Defect> damage) {
        this.text = text;
        this.rationed = new Rationed(text);
        this.damage = damage;
        this.escapes = new Escapes(out, entities, damage);
        this.elements = new OpenElements(out, escapes, damage);
        this.matcher = ROOT.matcher(rationed);
    }

    /**
     * Returns the feed or OPML document within the text, if there is one, and adds to the damage what it mends.
     *
     * @throws MalformedInput if that is too much work
     */
    public static Optional<String> of(String text, Set<Defect> damage) {
        return new Repair(text, damage).document();
    }

    private Optional<String> document() {
        do {
            if (!matcher.find()) {
                return Optional.empty();
            }
        } while (matcher.group(1) == null);
        at = matcher.start();
        prolog();
        if (!startTag()) {
            return Optional.empty();
        }
        while (at < text.length() && !elements.isEmpty()) {
            step();
        }
        if (!elements.isEmpty()) {
            damage.add(Defect.CUT_OFF);
            elements.endAll();
        } else if (hasText(at, text.length())) {
            damage.add(Defect.TEXT_AFTER);
        }
        return Optional.of(out.toString());
    }

    /** Keeps the plain entities of a DOCTYPE, and nothing else. */
    private void prolog() {
        if (hasText(0, at) || text.lastIndexOf("<?xml ", at) > text.indexOf('<')) {
            damage.add(Defect.TEXT_BEFORE);
        }
        StringBuilder declarations = new StringBuilder();
        for (Matcher entity = ENTITY.matcher(rationed).region(0, at); entity.find(); ) {
            entities.add(entity.group(1));
            declarations.append(entity.group());
        }
        out.append(entities.isEmpty() ? "" : "<!DOCTYPE feed [" + declarations + "]>");
    }

    private boolean hasText(int from, int to) {
        return !DECLARATION
                .matcher(new Rationed(text.substring(from, to)))
                .replaceAll("")
                .isBlank();
    }

    private void step() {
        if (text.charAt(at) != '<') {
            int start = at;
            at = find("<");
            escapes.text(text.substring(start, at));
        } else if (text.startsWith("<![CDATA[", at)) {
            section();
        } else if (sees(END_TAG)) {
            elements.end(matcher.group(1));
        } else if (!declaration() && !startTag()) {
            // A tag that was cut off is no further damage.
            if (find(">") < text.length()) {
                damage.add(Defect.MARKUP);
            }
            escapes.text("<");
            at++;
        }
    }

    /** Copies the CDATA section that starts here. A summary that was cut to length may have lost the end of its own. */
    private void section() {
        int end = find("]]>");
        String section = text.substring(at, end);
        int fieldEnd = elements.endOfFieldIn(section);
        if (fieldEnd >= 0 && (end == text.length() || section.indexOf("<![CDATA[", fieldEnd) >= 0)) {
            damage.add(Defect.MARKUP);
            escapes.section(section.substring(0, fieldEnd) + "]]>");
            at += fieldEnd;
        } else if (end < text.length()) {
            escapes.section(section + "]]>");
            at = end + "]]>".length();
        } else {
            at = end;
        }
    }

    /** Moves past a comment or the like, unless it was left open and the end that was found is a later item's. */
    private boolean declaration() {
        int start = at;
        if (sees(DECLARATION) && elements.endOfFieldIn(matcher.group()) >= 0) {
            at = start;
        }
        return at > start;
    }

    /** Copies the start tag that stands here, if one does. */
    private boolean startTag() {
        int start = at;
        if (!sees(TAG_NAME)) {
            return false;
        }
        String name = matcher.group(1);
        Map<String, String> attributes = new LinkedHashMap<>();
        while (!sees(TAG_CLOSE)) {
            // A quote that was left open must not take in the fields and items that follow.
            if (!sees(ATTRIBUTE) || elements.endIn(matcher.group())) {
                at = start;
                return false;
            }
            attributes.putIfAbsent(matcher.group(1), value());
        }
        elements.start(name, attributes, !matcher.group(1).isEmpty());
        return true;
    }

    private String value() {
        String plain = matcher.group("plain");
        if (plain != null && !plain.contains(matcher.group("quote"))) {
            return plain;
        }
        damage.add(Defect.MARKUP);
        for (String form : new String[] {"plain", "marked", "loose", "bare"}) {
            if (matcher.group(form) != null) {
                return matcher.group(form);
            }
        }
        return "";
    }

    /** Moves past the pattern, if it stands here. */
    private boolean sees(Pattern pattern) {
        boolean seen = matcher.usePattern(pattern).region(at, text.length()).lookingAt();
        at = seen ? matcher.end() : at;
        return seen;
    }

    /** Returns where the text next stands, or the end. */
    private int find(String sought) {
        int found = at;
        while (found < text.length()
                && !(rationed.charAt(found) == sought.charAt(0) && text.startsWith(sought, found))) {
            found++;
        }
        return found;
    }
}
