package dev.tamis.engine.read;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where the items of a large document are. {@code //item} and {@code /a/*} name XML elements by their local names.
 * {@code a.b} is read as a filter reads it: keys of a JSON object, or children of an XML root element.
 */
public final class ItemPath {
    /** One bit for each step, and one for the end. */
    private static final int MAX_STEPS = Long.SIZE - 2;

    private static final String ANY_NAME = "*";
    private static final Pattern ELEMENT = Pattern.compile("\\G(//?)(\\*|[\\p{L}_][\\p{L}\\p{N}\\p{M}_.-]*)");
    private static final Pattern KEY = Pattern.compile("\\G(?:^|(?<=.)\\.)(?:`([^`]*)`|([^.`\\[\\]/*\\s]+|\\*))");

    private record Step(String name, boolean anyDepth) {}

    private final String text;
    private final List<Predicate<String>> keys = new ArrayList<>();
    private final List<Step> steps = new ArrayList<>();

    /** Throws {@link IllegalArgumentException}, with the column and what was expected, if the text is no such path. */
    public ItemPath(String text) {
        this.text = text;
        int end = text.startsWith("/") ? parseElements() : parseKeys();
        if (end < text.length() || end == 0) {
            throw new IllegalArgumentException("cannot read '" + text + "' from column " + (end + 1)
                    + ": expected plain names, as in //item or /feed/* for XML (no prefixes), or data.items for JSON");
        }
        if (steps.size() > MAX_STEPS) {
            throw new IllegalArgumentException("the path has more than " + MAX_STEPS + " steps");
        }
    }

    private int parseElements() {
        int end = 0;
        for (Matcher step = ELEMENT.matcher(text); step.find(); end = step.end()) {
            steps.add(new Step(step.group(2), step.group(1).equals("//")));
        }
        return end;
    }

    private int parseKeys() {
        steps.add(new Step(ANY_NAME, false));
        int end = 0;
        for (Matcher step = KEY.matcher(text); step.find(); end = step.end()) {
            String key = Objects.requireNonNullElse(step.group(1), step.group(2));
            keys.add(ANY_NAME.equals(step.group(2)) ? any -> true : key::equals);
            steps.add(new Step(key, false));
        }
        return end;
    }

    /** Returns the path as tests of JSON keys, or none if it is for XML only. */
    List<Predicate<String>> keys() {
        return keys;
    }

    /** Returns the state of the document node. In a state, bit n says that n steps lead to the element. */
    long start() {
        return 1;
    }

    long child(long parent, String localName) {
        long state = 0;
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            if (((parent >> i) & 1) != 0) {
                boolean named = step.name().equals(ANY_NAME) || step.name().equals(localName);
                state |= (named ? 2L << i : 0) | (step.anyDepth() ? 1L << i : 0);
            }
        }
        return state;
    }

    boolean isItem(long state) {
        return ((state >> steps.size()) & 1) != 0;
    }

    @Override
    public String toString() {
        return text;
    }
}
