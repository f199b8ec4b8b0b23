package dev.tamis.engine.language.xpath;

import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.language.BeyondSubset;
import dev.tamis.engine.language.Namespaces;
import dev.tamis.engine.value.Texts;
import org.jspecify.annotations.Nullable;

/** A position in XPath or XQuery text. Methods that take a token also skip the blanks after it. */
public final class Cursor {
    /** Up to here, different decimal numbers are different doubles. */
    static final int EXACT_DIGITS = 15;

    /** Pairs of bounds, from XML's production NameStartChar. Names beyond the basic plane are left to Saxon. */
    private static final String NAME_START_RANGES = "\u00C0\u00D6\u00D8\u00F6\u00F8\u02FF\u0370\u037D\u037F\u1FFF"
            + "\u2070\u218F\u2C00\u2FEF\u3001\uD7FF\uF900\uFDCF";

    private final String text;
    private int offset;

    public Cursor(String text) {
        this.text = text;
        skipBlanks();
    }

    public int offset() {
        return offset;
    }

    public void backTo(int earlier) {
        offset = earlier;
    }

    String since(int earlier) {
        return text.substring(earlier, offset);
    }

    public boolean atEnd() {
        return offset == text.length();
    }

    public char peek() {
        return peek(0);
    }

    /** Returns a character further on, or 0 past the end. */
    public char peek(int ahead) {
        return offset + ahead < text.length() ? text.charAt(offset + ahead) : 0;
    }

    public boolean take(String token) {
        boolean there = takeJoined(token);
        skipBlanks();
        return there;
    }

    /** Takes a part of a token, which no blank may follow. */
    public boolean takeJoined(String part) {
        boolean there = text.startsWith(part, offset);
        if (there) {
            offset += part.length();
        }
        return there;
    }

    public boolean takeWord(String word) {
        return !isNamePart(peek(word.length())) && take(word);
    }

    public void expect(String token) {
        if (!take(token)) {
            throw new BeyondSubset();
        }
    }

    public void expectWord(String word) {
        BeyondSubset.require(takeWord(word));
    }

    /** No word is reserved: only what follows tells a keyword from an element's name. */
    public boolean takeKeyword(String word, char next) {
        int start = offset;
        if (takeWord(word) && peek() == next) {
            return true;
        }
        offset = start;
        return false;
    }

    /** Takes a dollar sign and the name after it. */
    public String variable() {
        expect("$");
        String name = name();
        skipBlanks();
        return name;
    }

    /** Takes a name, and returns it without a prefix for a standard function, with {@code xs:} for a type, or else null. */
    @Nullable
    String functionName(Namespaces namespaces) {
        String name = name();
        if (peek() == ':' && isNameStart(peek(1))) {
            offset++;
            String uri = namespaces.uri(name);
            name = Namespaces.FUNCTIONS.equals(uri) ? name() : Namespaces.TYPES.equals(uri) ? "xs:" + name() : null;
        }
        skipBlanks();
        return name;
    }

    @Nullable
    Relation takeRelation() {
        if (take("=")) {
            return Relation.EQUAL;
        } else if (take("<=")) {
            return Relation.AT_MOST;
        } else if (take(">=")) {
            return Relation.AT_LEAST;
        } else if (take("<")) {
            return Relation.LESS;
        }
        return take(">") ? Relation.GREATER : null;
    }

    public void skipBlanks() {
        while (Texts.isBlank(peek())) {
            offset++;
        }
    }

    public boolean atName() {
        return isNameStart(peek());
    }

    /** Takes a name without a colon, and leaves the blanks after it. */
    public String name() {
        if (!atName()) {
            throw new BeyondSubset();
        }
        int start = offset;
        while (isNamePart(peek())) {
            offset++;
        }
        return text.substring(start, offset);
    }

    /** Takes the rest of {@code Q{uri}}. */
    String bracedUri() {
        int start = offset;
        while (peek() > ' ' && peek() != '{' && peek() != '}') {
            offset++;
        }
        if (!takeJoined("}")) {
            throw new BeyondSubset();
        }
        return text.substring(start, offset - 1);
    }

    public String quoted() {
        char quote = peek();
        int start = offset + 1;
        boolean doubled = false;
        while (true) {
            int end = text.indexOf(quote, offset + 1);
            if (end < 0) {
                throw new BeyondSubset();
            }
            offset = end + 1;
            if (peek() != quote) {
                skipBlanks();
                String raw = text.substring(start, end);
                return doubled ? raw.replace("" + quote + quote, "" + quote) : raw;
            }
            doubled = true;
        }
    }

    boolean atNumber() {
        return isDigit(peek()) || (peek() == '.' && isDigit(peek(1)));
    }

    double number(int longest) {
        int start = offset;
        int digits = digits() + (takeJoined(".") ? digits() : 0);
        if (takeJoined("e") || takeJoined("E")) {
            offset += peek() == '+' || peek() == '-' ? 1 : 0;
            if (digits() == 0) {
                throw new BeyondSubset();
            }
        }
        if (digits == 0 || digits > EXACT_DIGITS || offset - start > longest || atName() || peek() == '.') {
            throw new BeyondSubset();
        }
        double value = Double.parseDouble(text.substring(start, offset));
        if (Double.isInfinite(value)) {
            throw new BeyondSubset();
        }
        skipBlanks();
        return value;
    }

    private int digits() {
        int start = offset;
        while (isDigit(peek())) {
            offset++;
        }
        return offset - start;
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static boolean isNamePart(char c) {
        return isNameStart(c) || isDigit(c) || c == '-' || c == '.' || c == 0xB7 || (c >= 0x300 && c <= 0x36F);
    }

    private static boolean isNameStart(char c) {
        if (c < 0x80) {
            return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
        }
        for (int i = 0; i < NAME_START_RANGES.length(); i += 2) {
            if (c >= NAME_START_RANGES.charAt(i) && c <= NAME_START_RANGES.charAt(i + 1)) {
                return true;
            }
        }
        return false;
    }
}
