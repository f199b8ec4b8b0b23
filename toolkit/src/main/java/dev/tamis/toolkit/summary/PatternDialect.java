package dev.tamis.toolkit.summary;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.language.pattern.PatternLanguage;
import dev.tamis.engine.read.EventView;
import dev.tamis.engine.terms.TermExtractor;
import dev.tamis.engine.value.IpAddresses;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes boxes over the {@linkplain EventView event} of a JSON message as patterns. */
enum PatternDialect implements SummaryDialect {
    INSTANCE;

    private static final Set<String> LITERALS = Set.of("true", "false", "null");

    @Override
    public Language language() {
        return Language.PATTERN;
    }

    /** Within {@code $or}, a field that is named like an operator would be taken for one. */
    @Override
    public @Nullable Path widen(Path path) {
        boolean named =
                path.steps().stream().allMatch(step -> step.name() != null && SummaryDialect.isPrintable(step.name()));
        return named && !path.steps().isEmpty() && !PatternLanguage.isOperator(path.inPattern()) ? path : null;
    }

    @Override
    public boolean canSay(Atom atom) {
        return atom.values() instanceof Intervals
                || SummaryDialect.texts(atom).stream().allMatch(text -> choice(atom, text) != null);
    }

    /** Fields under one key would have to be met by the same item of an array, which a box does not promise. */
    @Override
    public List<Atom> together(List<Atom> atoms) {
        Map<Step, Atom> byKey = new LinkedHashMap<>();
        for (Atom atom : atoms) {
            byKey.merge(
                    atom.field().path().steps().get(0), atom, (kept, other) -> rank(other) < rank(kept) ? other : kept);
        }
        return List.copyOf(byKey.values());
    }

    @Override
    public String write(Box box) {
        return box.atoms().stream()
                .map(atom -> string(atom.field().path().inPattern()) + ":[" + String.join(",", choices(atom)) + "]")
                .collect(Collectors.joining(",", "{", "}"));
    }

    @Override
    public Definition anyOf(List<String> boxes) {
        return Definition.of(
                Language.PATTERN, boxes.size() == 1 ? boxes.get(0) : "{\"$or\":[" + String.join(",", boxes) + "]}");
    }

    private static int rank(Atom atom) {
        return atom.isEquality() ? 0 : atom.isPresence() ? 2 : 1;
    }

    /** A pattern only ever asks for the presence of a value, so that is what {@code exists} may stand for. */
    private static List<String> choices(Atom atom) {
        if (SummaryDialect.asksOnlyPresence(atom)) {
            return List.of("{\"exists\":true}");
        } else if (atom.values() instanceof Intervals intervals) {
            return IntStream.range(0, intervals.size())
                    .mapToObj(i -> numeric(intervals.low(i), intervals.high(i)))
                    .toList();
        }
        return SummaryDialect.texts(atom).stream()
                .map(text -> Objects.requireNonNull(choice(atom, text)))
                .toList();
    }

    /** Returns null if no operator says it. The event spells a string with its quotes. */
    private static @Nullable String choice(Atom atom, String text) {
        if (!(atom.field().extractor() instanceof TermExtractor.Text extractor)) {
            return null;
        }
        String whole = EventView.unquoted(text);
        if (extractor.reading() == TextReading.UPPER && extractor.cut() == TermExtractor.Cut.WHOLE && whole != null) {
            return whole.equals(whole.toUpperCase(Locale.ROOT)) ? operator("equals-ignore-case", whole) : null;
        } else if (extractor.reading() != TextReading.TEXT) {
            return null;
        }
        return switch (extractor.cut()) {
            case WHOLE -> whole == null ? (LITERALS.contains(text) ? text : null) : exactly(whole);
            case PREFIXES -> text.startsWith("\"") ? operator("prefix", text.substring(1)) : null;
            case SUFFIXES -> text.endsWith("\"") ? operator("suffix", text.substring(0, text.length() - 1)) : null;
            case CATEGORIES, GRAMS -> null;
        };
    }

    /** A plain string that spells an address would be compared as one, and could not be summarised again. */
    private static String exactly(String text) {
        return IpAddresses.canonical(text).equals(IpAddresses.NONE) ? string(text) : operator("exactly", text);
    }

    private static String numeric(double low, double high) {
        if (low == high) {
            return SummaryDialect.number(low);
        }
        StringJoiner bounds = new StringJoiner(",", "{\"numeric\":[", "]}");
        if (Double.isFinite(low)) {
            bounds.add("\">=\"," + SummaryDialect.number(low));
        }
        if (Double.isFinite(high)) {
            bounds.add("\"<=\"," + SummaryDialect.number(high));
        }
        return bounds.toString();
    }

    private static String operator(String name, String argument) {
        return "{\"" + name + "\":" + string(argument) + "}";
    }

    private static String string(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }
}
