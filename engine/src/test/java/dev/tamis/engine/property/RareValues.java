package dev.tamis.engine.property;

import dev.tamis.engine.oracle.Dice;
import dev.tamis.engine.oracle.Message;
import dev.tamis.engine.oracle.Subscription;
import java.util.Map;

/** Twigs that test values which are rare in their documents, so that residuals climb from where a value stands. */
final class RareValues {
    private final Dice dice;
    private final RandomDocuments documents;

    private RareValues(Dice dice) {
        this.dice = dice;
        documents = new RandomDocuments(dice).withCodes(30);
    }

    static Source source(Dice dice) {
        RareValues rare = new RareValues(dice);
        return new Source(rare::twig, rare::document, rare::document);
    }

    private Message document() {
        return switch (dice.between(0, 3)) {
            case 0 -> documents.deep();
            case 1 -> documents.next();
            default -> documents.large();
        };
    }

    private Subscription twig() {
        String text = dice.oneOf("/a/", "/*//", "//") + steps() + "[" + predicate() + "]"
                + dice.oneOf("", "/" + name(), "//" + name() + "/@y", "[" + predicate() + "]");
        return Subscription.ofXPath(text, Map.of(), false).orElseThrow();
    }

    private String predicate() {
        String value = dice.oneOf("@x", "@y", "@*", ".", "text()")
                + dice.oneOf(
                        " = 'k" + dice.between(0, 29) + "'",
                        " = 'k" + dice.between(0, 29) + "'",
                        dice.oneOf(" = ", " > ", " >= ") + dice.between(124, 129),
                        " < " + dice.between(0, 2));
        return switch (dice.between(0, 9)) {
            case 0 -> value + " or " + predicate();
            case 1 -> "not(" + value + ") and " + predicate();
            case 2, 5 -> dice.oneOf("", ".//", "//") + steps() + "[" + predicate() + "]";
            case 6 -> ".//" + name() + "/" + value + " and " + predicate();
            case 3, 4 -> dice.oneOf("", ".//") + steps() + "/" + value;
            default -> value;
        };
    }

    private String steps() {
        return dice.joined(1, 2, dice.oneOf("/", "/", "//"), this::name);
    }

    private String name() {
        return dice.oneOf("a", "b", "c", "*");
    }
}
