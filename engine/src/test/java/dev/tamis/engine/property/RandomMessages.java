package dev.tamis.engine.property;

import dev.tamis.engine.oracle.Dice;
import dev.tamis.engine.oracle.Message;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Small JSON and XML messages of any shape, in a vocabulary. */
final class RandomMessages {
    private final Dice dice;
    private final Vocabulary vocabulary;

    RandomMessages(Dice dice, Vocabulary vocabulary) {
        this.dice = dice;
        this.vocabulary = vocabulary;
    }

    Message next() {
        Map<String, String> headers = new TreeMap<>();
        for (String name : RandomFilters.HEADERS) {
            if (!dice.oneIn(3)) {
                headers.put(dice.anyCase(name), text());
            }
        }
        return new Message(
                dice.oneIn(3) ? element("root", " xmlns:p='urn:p'", 3) : object(3), headers, Topics.ofMessage(dice));
    }

    /** A JSON message that is wider and deeper than the engine's buffers are at first. */
    Message outsized() {
        String items = "[".repeat(40) + dice.joined(100, 150, ",", () -> value(2)) + "]".repeat(40);
        return new Message("{" + Markup.jsonString(dice.pick(vocabulary.names())) + ":" + items + "}");
    }

    private String object(int depth) {
        List<String> keys = new ArrayList<>();
        for (String name : vocabulary.names()) {
            keys.addAll(Collections.nCopies(dice.oneOf(0, 1, 1, 1, 1, 1, 1, 2), name));
        }
        if (dice.oneIn(3)) {
            keys.add(dice.oneOf("@id", "@id", "id", "other"));
        }
        return dice.shuffled(keys).stream()
                .map(key -> Markup.jsonString(key) + ":" + value(depth - 1))
                .collect(Collectors.joining(",", "{", "}"));
    }

    private String value(int depth) {
        if (depth > 0 && dice.oneIn(8)) {
            return Markup.jsonString(embedded(depth));
        }
        return switch (dice.below(depth > 0 ? 10 : 5)) {
            case 0 -> dice.oneIn(2) ? dice.oneOf("null", "[]", "{}", "[null,[]]") : Markup.jsonValue(text(), dice);
            case 5, 6 -> object(depth);
            case 7, 8 -> "[" + dice.joined(1, 3, ",", () -> value(dice.oneIn(2) ? depth : depth - 1)) + "]";
            default -> Markup.jsonValue(text(), dice);
        };
    }

    private String element(String name, String declarations, int depth) {
        String tag = dice.oneIn(6) ? "p:" + name : name;
        StringBuilder out = new StringBuilder("<" + tag + declarations + (dice.oneIn(10) ? " xmlns='urn:d'" : ""));
        if (dice.oneIn(3)) {
            out.append(" id=\"").append(Markup.escaped(text())).append('"');
        }
        if (dice.oneIn(8)) {
            out.append(dice.oneIn(2) ? " p:id=\"" : " " + dice.pick(vocabulary.names()) + "=\"")
                    .append(Markup.escaped(text()))
                    .append('"');
        }
        return out + ">" + (depth == 3 || (depth > 0 && dice.oneIn(3)) ? children(depth) : leaf()) + "</" + tag + ">";
    }

    private String children(int depth) {
        return dice.joined(
                1,
                5,
                dice.oneOf("", "", "\n  "),
                () -> dice.oneIn(8) ? leaf() : element(dice.pick(vocabulary.names()), "", depth - 1));
    }

    /** JSON for a text to hold, which now and then breaks off. */
    private String embedded(int depth) {
        String json = dice.oneIn(2) ? object(depth) : value(depth);
        return dice.oneIn(6) ? json + dice.oneOf(",", " 1", "}") : json;
    }

    private String leaf() {
        if (dice.oneIn(10)) {
            return Markup.escaped(embedded(1));
        }
        String padding = dice.oneIn(6) ? dice.oneOf(" ", "\n\t") : "";
        return dice.oneIn(12) ? "" : padding + Markup.xmlText(text(), dice) + padding;
    }

    private String text() {
        return dice.pick(vocabulary.texts());
    }
}
