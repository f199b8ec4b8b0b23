package dev.tamis.engine.explain;

import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.saxon.Probe;
import dev.tamis.engine.value.Now;
import dev.tamis.engine.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tries each part of an XPath expression on one message. Every verdict is Saxon's, on the part's own text. */
final class XPathTrials {
    private static final Set<String> OR = Set.of("or");
    private static final Set<String> AND = Set.of("and");
    private static final Set<String> UNION = Set.of("|", "union");
    private static final Set<String> SLASHES = Set.of("/", "//");
    private static final Set<String> COMPARISONS =
            Set.of("=", "!=", "<", "<=", ">", ">=", "eq", "ne", "lt", "le", "gt", "ge");
    private static final Set<String> ORDERS = Set.of("<", "<=", ">", ">=", "lt", "le", "gt", "ge");
    private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "div", "idiv", "mod", "||", "to");

    /** Any other operator, such as a comma or {@code return}, binds in ways that cutting at these would get wrong. */
    private static final Set<String> KNOWN = Stream.of(
                    OR, AND, UNION, SLASHES, COMPARISONS, ARITHMETIC, Set.of("!", "=>", "is", "except", "intersect"))
            .flatMap(Set::stream)
            .collect(Collectors.toUnmodifiableSet());

    private static final Pattern POSITIONAL = Pattern.compile("\\b(?:position|last)\\s*[(#]");

    /** A path whose last step, or the one before it, goes up or sideways. */
    private static final Pattern CLIMBS = Pattern.compile(
            "(?:\\.\\.|\\b(?:parent|ancestor|preceding|following)[\\w-]*+\\s*+::[^/]*+)\\s*+(?:/{1,2}+[^/]*+)?$");

    private final Evaluations saxon;
    private final XPathCauses causes;
    private final Now now;

    XPathTrials(Evaluations saxon, XPathCauses causes, Now now) {
        this.saxon = saxon;
        this.causes = causes;
        this.now = now;
    }

    DraftFinding of(Phrase written, Probe.Focus focus, boolean nested) {
        Phrase phrase = written.bare();
        DraftFinding trial = saxon.trial(phrase.text(), phrase.text(), focus);
        if (trial.verdict() == TestVerdict.UNKNOWN) {
            return trial;
        } else if (phrase.find(Set.of("some", "every")) == 0) {
            return quantified(trial, phrase, focus, nested);
        } else if (phrase.startsWith("if") && phrase.size() > 2 && phrase.get(1).opens('(')) {
            return trial.needing(List.of(of(phrase.get(1).inside(), focus, nested)));
        } else if (!phrase.hasOnly(KNOWN)) {
            return trial;
        } else if (phrase.find(OR) >= 0) {
            return trial.choosing(each(phrase.split(OR), focus, nested));
        } else if (phrase.find(AND) >= 0) {
            return trial.needing(each(phrase.split(AND), focus, nested));
        } else if (phrase.find(COMPARISONS) >= 0) {
            int at = phrase.find(COMPARISONS);
            Phrase left = phrase.slice(0, at);
            Phrase right = phrase.slice(at + 1, phrase.size());
            String operator = phrase.get(at).text();
            operand(trial, left, XPathLiterals.compared(operator, right, false), focus, false);
            operand(trial, right, XPathLiterals.compared(operator, left, true), focus, true);
            if (ORDERS.contains(operator)) {
                Stream.of(left, right).forEach(side -> numeralAsText(trial, side.bare(), focus));
            }
            return trial;
        } else if (phrase.find(UNION) >= 0 && phrase.split(UNION).stream().allMatch(part -> part.hasOnly(SLASHES))) {
            return trial.choosing(each(phrase.split(UNION), focus, nested));
        } else if (!phrase.function().isEmpty()) {
            return call(trial, phrase, focus, nested);
        }
        if (isPath(phrase)) {
            steps(trial, phrase, focus, nested, false);
        }
        if (trial.passed() || !isPath(phrase)) {
            show(trial, phrase, saxon.items(phrase.text(), focus), List.of());
        }
        return trial;
    }

    static boolean isConjunction(Phrase phrase) {
        Phrase bare = phrase.bare();
        return bare.hasOnly(KNOWN) && bare.find(OR) < 0 && bare.find(AND) >= 0;
    }

    /** The slip can as well make a test pass, where no cause is given, so it is a note too. */
    private void numeralAsText(DraftFinding trial, Phrase side, Probe.Focus focus) {
        if (side.size() != 1 || !side.text().startsWith("$")) {
            return;
        }
        saxon.items(side.text(), focus).first().stream()
                .filter(item ->
                        !item.isNode() && !item.isNumber() && saxon.value(item).decimal() != null)
                .findFirst()
                .ifPresent(item -> {
                    String remark =
                            "%s is the text %s, so it is ordered as text, where '9' comes after '10'. Give it as a number, or write number(%1$s)."
                                    .formatted(Wording.value(side.text()), Wording.quoted(Wording.value(item.text())));
                    trial.note(remark);
                    trial.suspect(() -> List.of(Cause.Kind.WRONG_TYPE.because(remark)));
                });
    }

    private List<DraftFinding> each(List<Phrase> parts, Probe.Focus focus, boolean nested) {
        return parts.stream().map(part -> of(part, focus, nested)).toList();
    }

    private DraftFinding call(DraftFinding trial, Phrase call, Probe.Focus focus, boolean nested) {
        List<Phrase> arguments = call.arguments();
        return switch (call.function()) {
            case "not", "empty" -> trial.denying(of(call.get(1).inside(), focus, nested));
            case "exists", "boolean" -> trial.needing(List.of(of(call.get(1).inside(), focus, nested)));
            default -> {
                List<ValueTest> tests = XPathLiterals.searched(call.function(), arguments);
                arguments.forEach(argument -> operand(trial, argument, tests, focus, false));
                yield trial;
            }
        };
    }

    /** Explains {@code some $x in E satisfies T}, and {@code every}. With several variables it stays one test. */
    private DraftFinding quantified(DraftFinding trial, Phrase phrase, Probe.Focus focus, boolean nested) {
        int satisfies = phrase.find(Set.of("satisfies"));
        if (satisfies < 4 || phrase.find(Set.of(",")) >= 0) {
            return trial;
        }
        Phrase range = phrase.slice(3, satisfies);
        Phrase test = phrase.slice(satisfies + 1, phrase.size());
        String variable = phrase.get(1).text();
        Probe.Items items = saxon.items(range.text(), focus);
        if (items.count() == 0) {
            operand(trial, range, List.of(), focus, false);
            return trial;
        }
        int passing = saxon.items(
                        "for " + variable + " in (" + range.text() + ") return if (" + test.text() + ") then 1 else ()",
                        focus)
                .count();
        List<DraftFinding> tried = items.first().stream()
                .limit(DraftFinding.ITEMS_TRIED)
                .map(item -> item(test, item, focus.with(variable, List.of(item))))
                .toList();
        return trial.among(tried, passing, items.count(), "item", nested);
    }

    private DraftFinding item(Phrase test, Probe.Found item, Probe.Focus focus) {
        return of(test, focus, true).asItem(saxon.place(item), isConjunction(test));
    }

    /** Shows the values of one side of a test, and those that they were computed from. */
    private void operand(
            DraftFinding trial, Phrase written, List<ValueTest> tests, Probe.Focus focus, boolean mayBeText) {
        Phrase phrase = written.bare();
        if (phrase.size() == 0 || XPathLiterals.isConstant(phrase)) {
            return;
        }
        Probe.Items items = saxon.items(phrase.text(), focus);
        show(trial, phrase, items, tests);
        if (!phrase.function().isEmpty()) {
            phrase.arguments().forEach(argument -> operand(trial, argument, List.of(), focus, false));
        } else if (phrase.hasOnly(KNOWN) && phrase.find(ARITHMETIC) >= 0) {
            phrase.split(ARITHMETIC).forEach(part -> operand(trial, part, List.of(), focus, false));
        } else if (items.count() == 0 && isPath(phrase)) {
            steps(trial, phrase, focus, true, mayBeText);
        }
    }

    private void show(DraftFinding trial, Phrase phrase, Probe.Items items, List<ValueTest> tests) {
        WantedValue wanted = new WantedValue(tests, now);
        List<Probe.Found> found = items.first().stream()
                .limit(tests.isEmpty() ? 3 : DraftFinding.ITEMS_TRIED)
                .toList();
        List<Value> values = found.stream().map(saxon::value).toList();
        IntFunction<String> place =
                i -> found.get(i).isNode() ? saxon.place(found.get(i)) : Wording.test(phrase.text());
        trial.saw(
                IntStream.range(0, found.size())
                        .mapToObj(i -> new DraftFinding.Sighting(
                                () -> new Seen(
                                        place.apply(i),
                                        Evaluations.type(found.get(i)),
                                        wanted.excerpt(values.get(i).text(TextReading.STRING))),
                                wanted.nearness(values.get(i))))
                        .toList(),
                items.count());
        trial.suspect(() -> wanted.causes(values, place, Language.XPATH));
    }

    private static boolean isPath(Phrase phrase) {
        return phrase.size() > 0 && phrase.hasOnly(SLASHES) && !XPathLiterals.isConstant(phrase);
    }

    /** Follows a path a step or predicate at a time, up to the first that leaves nothing. */
    private void steps(DraftFinding trial, Phrase path, Probe.Focus focus, boolean nested, boolean mayBeText) {
        List<DraftFinding> stages = new ArrayList<>();
        Probe.Items before = new Probe.Items(
                List.of(path.get(0).isOperator() ? saxon.document().item() : focus.item()), 1);
        int reached = 0;
        for (int end = 1; end <= path.size() && before.count() > 0; end++) {
            Phrase.Token token = path.get(end - 1);
            if (token.isOperator() || (end < path.size() && path.get(end).opens('('))) {
                continue;
            }
            String text = path.slice(0, end).text();
            Probe.Items after = saxon.items(text, focus);
            if (token.opens('[') && reached > 0) {
                DraftFinding stage = saxon.trial(text, "exists(" + text + ")", focus);
                stages.add(predicate(stage, token.inside(), before, after, focus, nested));
            } else if (after.count() == 0 && end == 1 && token.opens('(')) {
                stages.add(of(token.inside(), focus, nested));
            } else if (after.count() == 0
                    && saxon.trial(text, "empty(" + text + ")", focus).passed()) {
                trial.note(Wording.test(text) + " finds nothing"
                        + (reached == 0
                                ? ""
                                : ", though "
                                        + Wording.test(path.slice(0, reached).text()) + " finds "
                                        + Wording.count(before.count(), "node")));
                List<TreeNode> parents = saxon.nodes(before);
                boolean anyDepth = end > 1 && path.get(end - 2).text().equals("//");
                boolean climbs = CLIMBS.matcher(text).find();
                trial.suspect(() -> climbs && causes.areAtTop(parents)
                        ? List.of(causes.aboveRoot(text))
                        : causes.ofStep(token.text(), parents, anyDepth, mayBeText && path.size() == 1));
            }
            before = after;
            reached = end;
        }
        // A path that ends in its only predicate would otherwise be shown twice.
        if (stages.size() == 1
                && path.get(path.size() - 1).opens('[')
                && reached == path.size()
                && trial.isOf(path.text())) {
            trial.adopt(stages.get(0));
        } else {
            trial.needing(stages);
        }
    }

    private DraftFinding predicate(
            DraftFinding stage, Phrase test, Probe.Items before, Probe.Items after, Probe.Focus focus, boolean nested) {
        // An item that is tried alone has lost its position, so a predicate that reads it is only counted.
        Probe.Items sample = saxon.items(test.text(), focus.at(before.first().get(0)));
        boolean positional = POSITIONAL.matcher(test.text()).find()
                || sample.first().stream().anyMatch(Probe.Found::isNumber);
        List<DraftFinding> tried = (stage.passed() ? after : before)
                .first().stream()
                        .limit(positional ? 0 : stage.passed() ? 1 : DraftFinding.ITEMS_TRIED)
                        .map(item -> item(test, item, focus.at(item)))
                        .toList();
        return stage.among(tried, after.count(), before.count(), "node", nested);
    }
}
