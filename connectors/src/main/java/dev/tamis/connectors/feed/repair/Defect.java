package dev.tamis.connectors.feed.repair;

/** The kinds of fault that are repaired. */
public enum Defect {
    ENCODING("a wrong encoding"),
    TEXT_BEFORE("text before the document"),
    TEXT_AFTER("text after the document"),
    AMPERSAND("a stray &"),
    CHARACTER("a character that XML forbids"),
    MARKUP("broken markup"),
    PREFIX("an undeclared prefix"),
    CUT_OFF("a cut-off end");

    private final String words;

    Defect(String words) {
        this.words = words;
    }

    public String words() {
        return words;
    }
}
