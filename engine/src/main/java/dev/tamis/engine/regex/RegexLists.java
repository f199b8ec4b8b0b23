package dev.tamis.engine.regex;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Regular expressions that only list whole texts, as {@code ^(GET|HEAD)$} does. */
public final class RegexLists {
    private static final String OPEN = "^(";
    private static final String CLOSE = ")$";
    private static final String SPECIAL = "\\.+*?()|[]{}^$";

    private RegexLists() {}

    /** Returns whether the text can stand in a list as it is. */
    public static boolean isPlain(String text) {
        return text.chars().noneMatch(c -> SPECIAL.indexOf(c) >= 0 || Character.isSurrogate((char) c));
    }

    /** Takes one or more plain texts. */
    public static String write(List<String> texts) {
        return OPEN + String.join("|", texts) + CLOSE;
    }

    /** Returns the texts that the expression matches, or null if it is no such list. */
    public static @Nullable List<String> read(String expression) {
        if (!expression.startsWith(OPEN) || !expression.endsWith(CLOSE)) {
            return null;
        }
        String inside = expression.substring(OPEN.length(), expression.length() - CLOSE.length());
        List<String> texts = List.of(inside.split("\\|", -1));
        return texts.stream().allMatch(RegexLists::isPlain) ? texts : null;
    }
}
