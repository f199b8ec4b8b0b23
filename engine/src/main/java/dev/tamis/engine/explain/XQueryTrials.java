package dev.tamis.engine.explain;

import dev.tamis.engine.language.Definition;
import dev.tamis.engine.saxon.Probe;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tries the clauses of a query's outermost {@code for}, {@code let} and {@code where} in turn. Their expressions are
 * evaluated as XPath, so the breakdown stops at one that needs more, such as a function that the query declares.
 */
final class XQueryTrials {
    private static final Set<String> CLAUSES =
            Set.of("for", "let", "where", "order", "stable", "group", "count", "return");
    private static final Pattern BINDING = Pattern.compile(
            "declare\\s+(?:namespace\\s+([^\\s=]+)\\s*=|default\\s+element\\s+namespace)\\s*([\"'])(.*)\\2",
            Pattern.DOTALL);
    private static final int MAX_TUPLES = 5_000;

    private final Evaluations saxon;
    private final XPathTrials xpaths;
    private final List<DraftFinding> stages = new ArrayList<>();
    private List<Tuple> tuples;

    /** The variables' values on one turn of the loops, and the places of those that {@code for} bound. */
    private record Tuple(Probe.Focus focus, List<String> places) {}

    XQueryTrials(Evaluations saxon, XPathTrials xpaths) {
        this.saxon = saxon;
        this.xpaths = xpaths;
        this.tuples = List.of(new Tuple(saxon.document(), List.of()));
    }

    /** Returns the prolog's declarations and then the body, with the references in literals resolved as XPath needs. */
    static List<Phrase> sections(String query) {
        String text = query.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
        List<Phrase> sections = new ArrayList<>();
        Phrase rest = Phrase.of(text);
        while ((rest.startsWith("declare") || rest.startsWith("xquery")) && rest.find(Set.of(";")) > 0) {
            int end = rest.find(Set.of(";"));
            sections.add(rest.slice(0, end));
            rest = rest.slice(end + 1, rest.size());
        }
        sections.add(rest);
        return sections;
    }

    /** Returns the subscription's namespaces with those that the prolog declares. */
    static Map<String, String> namespaces(Definition definition, List<Phrase> sections) {
        Map<String, String> namespaces = new HashMap<>(definition.namespaces());
        for (Phrase section : sections) {
            Matcher binding = BINDING.matcher(section.text());
            if (binding.matches()) {
                namespaces.put(Objects.requireNonNullElse(binding.group(1), ""), binding.group(3));
            }
        }
        return namespaces;
    }

    /** Takes the verdict from the matcher, since no part of a query tells whether its result is empty. */
    DraftFinding of(List<Phrase> sections, TestVerdict verdict) {
        Phrase body = sections.get(sections.size() - 1).bare();
        for (Phrase declaration : sections.subList(0, sections.size() - 1)) {
            Matcher variable = Pattern.compile("declare\\s+variable\\s+(\\$.*)", Pattern.DOTALL)
                    .matcher(declaration.text());
            if (variable.matches() && !bind(Phrase.of(variable.group(1)), false)) {
                return new DraftFinding(body.text(), verdict).needing(stages);
            }
        }
        if (body.find(CLAUSES) != 0) {
            // As XPath it is judged by its boolean value, which tells the same story only if the verdicts agree.
            DraftFinding asXPath = xpaths.of(body, tuples.get(0).focus(), false);
            return asXPath.verdict() == verdict ? asXPath : new DraftFinding(body.text(), verdict);
        }
        Phrase rest = body;
        boolean going = true;
        while (going && !rest.startsWith("return")) {
            int length = 1 + rest.slice(1, rest.size()).find(CLAUSES);
            going = length > 0 && clause(rest.slice(0, length));
            rest = rest.slice(length, rest.size());
        }
        if (going && verdict == TestVerdict.FAILED) {
            DraftFinding result = new DraftFinding(rest.text(), verdict);
            result.note("gives nothing, or just false, for " + Wording.count(tuples.size(), "item"));
            DraftFinding first =
                    xpaths.of(rest.slice(1, rest.size()), tuples.get(0).focus(), false);
            stages.add(first.verdict() == verdict ? result.needing(List.of(first)) : result);
        }
        return new DraftFinding(body.text(), verdict).needing(stages);
    }

    /** Returns whether the next clause can be tried. */
    private boolean clause(Phrase clause) {
        Phrase rest = clause.slice(1, clause.size());
        return switch (clause.get(0).text()) {
            case "for", "let" ->
                rest.split(Set.of(",")).stream().allMatch(binding -> bind(binding, clause.startsWith("for")));
            case "where" -> where(clause, rest);
            case "order", "stable" -> true;
            default -> stop(clause.text());
        };
    }

    private boolean bind(Phrase binding, boolean eachItem) {
        String text = (eachItem ? "for " : "let ") + binding.text();
        if (binding.size() < 3 || binding.find(Set.of("in", ":=")) != 1) {
            return stop(text);
        }
        String variable = binding.get(0).text();
        Phrase expression = binding.slice(2, binding.size());
        List<Tuple> bound = new ArrayList<>();
        for (Tuple tuple : tuples) {
            Probe.Items items =
                    saxon.itemsIfAny(expression.text(), tuple.focus()).orElse(null);
            if (items == null || items.count() > items.first().size() || bound.size() > MAX_TUPLES) {
                return stop(text);
            } else if (!eachItem) {
                bound.add(new Tuple(tuple.focus().with(variable, items.first()), tuple.places()));
                continue;
            }
            for (Probe.Found item : items.first()) {
                List<String> places = new ArrayList<>(tuple.places());
                places.add(variable + " is " + saxon.place(item));
                bound.add(new Tuple(tuple.focus().with(variable, List.of(item)), places));
            }
        }
        if (eachItem) {
            DraftFinding stage = new DraftFinding(text, TestVerdict.of(!bound.isEmpty()));
            stage.note(Wording.count(bound.size(), "item"));
            stages.add(
                    bound.isEmpty()
                            ? stage.needing(
                                    List.of(xpaths.of(expression, tuples.get(0).focus(), false)))
                            : stage);
        }
        tuples = bound;
        return !bound.isEmpty();
    }

    private boolean where(Phrase clause, Phrase test) {
        List<Tuple> passing = new ArrayList<>();
        for (Tuple tuple : tuples) {
            DraftFinding trial = saxon.trial(clause.text(), test.text(), tuple.focus());
            if (trial.passed()) {
                passing.add(tuple);
            } else if (trial.verdict() != TestVerdict.FAILED) {
                stages.add(trial);
                return false;
            }
        }
        List<DraftFinding> tried = (passing.isEmpty() ? tuples : passing.subList(0, 1))
                .stream()
                        .limit(DraftFinding.ITEMS_TRIED)
                        .map(tuple -> xpaths.of(test, tuple.focus(), true)
                                .asItem(
                                        tuple.places().isEmpty() ? "/" : String.join(", ", tuple.places()),
                                        XPathTrials.isConjunction(test)))
                        .toList();
        stages.add(new DraftFinding(clause.text(), TestVerdict.of(!passing.isEmpty()))
                .among(tried, passing.size(), tuples.size(), "item", false));
        tuples = passing;
        return !passing.isEmpty();
    }

    private boolean stop(String text) {
        stages.add(Evaluations.unknown(text));
        return false;
    }
}
