package dev.tamis.engine.oracle;

import dev.tamis.engine.oracle.Readings.Reading;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Evaluates a filter by walking the message, with no index and no shortcut. It is docs/filter.md as code. */
final class FilterOracle {
    private final Terms terms;

    private FilterOracle(Message message, Map<String, Object> context) {
        terms = new Terms(message.payload().headers(), context);
    }

    static Verdict judge(Filter filter, Message message, Map<String, Object> context) {
        try {
            return Verdict.of(new FilterOracle(message, context).holds(filter, message.tree()));
        } catch (Undecided e) {
            return Verdict.UNDECIDED;
        }
    }

    private boolean holds(Filter filter, Node here) {
        if (filter instanceof Filter.Test test) {
            return passes(test, here);
        } else if (filter instanceof Filter.And and) {
            return and.parts().stream().allMatch(part -> holds(part, here));
        } else if (filter instanceof Filter.Or or) {
            return or.parts().stream().anyMatch(part -> holds(part, here));
        } else if (filter instanceof Filter.Not not) {
            return !holds(not.inner(), here);
        } else if (filter instanceof Filter.Exists exists) {
            return !Paths.follow(exists.path(), here).isEmpty();
        } else if (filter instanceof Filter.IsNull isNull) {
            return items(isNull.path(), here).isEmpty() != isNull.negated();
        } else if (filter instanceof Filter.Distinct distinct) {
            boolean alike = (terms.isNull(distinct.left(), here) && terms.isNull(distinct.right(), here))
                    || holds(Filter.compare(distinct.left(), "=", distinct.right()), here);
            return alike == distinct.negated();
        } else if (filter instanceof Filter.Any any) {
            return items(any.path(), here).stream().anyMatch(item -> holds(any.inner(), item));
        } else if (filter instanceof Filter.All all) {
            List<Node> items = items(all.path(), here);
            return !items.isEmpty() && items.stream().allMatch(item -> holds(all.inner(), item));
        } else if (filter instanceof Filter.Flag flag) {
            return holds(Filter.compare(flag.term(), "=", new Term.Bool(true)), here);
        }
        return ((Filter.Constant) filter).value();
    }

    private static List<Node> items(Term.Path path, Node here) {
        return Paths.items(Paths.follow(path, here));
    }

    private boolean passes(Filter.Test test, Node here) {
        boolean searches = test.check() instanceof Filter.Contains
                || test.check() instanceof Filter.Prefix
                || test.check() instanceof Filter.Stems
                || (test.check() instanceof Filter.Given given
                        && given.keyword().equals("CONTAINS"));
        boolean plain = false;
        boolean present = test.subject() instanceof Term.Variable && terms.isPresent(test.subject(), here);
        for (Term subject : terms.writtenOut(test.subject())) {
            List<String> values = searches ? searched(subject, false, here) : terms.values(subject, here);
            plain |= values.stream().anyMatch(value -> passes(value, subject, test.check(), here));
            present |= !values.isEmpty();
        }
        return test.negated() ? !plain && present && hasValue(test.check(), here) : plain;
    }

    private List<String> searched(Term subject, boolean inProse, Node here) {
        if (subject instanceof Term.Call call && call.function().equals("text")) {
            return searched(call.arguments().get(0), inProse, here);
        } else if (subject instanceof Term.Call call && call.function().equals("prose") && !inProse) {
            return searched(call.arguments().get(0), true, here).stream()
                    .map(Phrases::proseWithSeams)
                    .toList();
        }
        return subject instanceof Term.Path path
                ? Paths.valuesWithin(Paths.follow(path, here))
                : terms.values(subject, here);
    }

    private Stream<String> texts(Term term) {
        return terms.writtenOut(term).stream()
                .flatMap(literal -> literal instanceof Term.Text text ? Stream.of(text.text()) : Stream.empty());
    }

    /** Returns the check with a literal in the variable's place, or nothing where that would be refused. */
    private static Stream<Filter.Check> written(String keyword, Term literal) {
        if (keyword.equals("IN")) {
            return Stream.of(new Filter.Compare("=", literal));
        }
        if (!(literal instanceof Term.Text text)) {
            return Stream.empty();
        }
        return switch (keyword) {
            case "KIND OF" -> Stream.of(new Filter.KindOf(text.text()));
            case "CONTAINS" ->
                Phrases.isPhrase(text.text()) ? Stream.of(new Filter.Contains(text.text())) : Stream.empty();
            default -> Stream.of(new Filter.Like(text.text(), "", keyword.equals("ILIKE")));
        };
    }

    private boolean passes(String value, Term subject, Filter.Check check, Node here) {
        if (check instanceof Filter.Compare compare) {
            return compares(value, subject, compare.operator(), compare.other(), here);
        } else if (check instanceof Filter.Between between) {
            return compares(value, subject, ">=", between.low(), here)
                    && compares(value, subject, "<=", between.high(), here);
        } else if (check instanceof Filter.In in) {
            return in.list().stream().anyMatch(item -> compares(value, subject, "=", item, here));
        } else if (check instanceof Filter.Given given) {
            return terms.writtenOut(given.variable()).stream()
                    .flatMap(literal -> written(given.keyword(), literal))
                    .anyMatch(each -> passes(value, subject, each, here));
        } else if (check instanceof Filter.InNetwork in) {
            return in.networks().stream()
                    .flatMap(network -> terms.values(network, here).stream())
                    .anyMatch(network -> Internet.isIn(value, network));
        } else if (check instanceof Filter.Like like) {
            return Texts.like(value, like);
        } else if (check instanceof Filter.Matches matches) {
            return Texts.matches(value, matches.regex());
        } else if (check instanceof Filter.Contains contains) {
            return Phrases.contains(value, contains.phrase(), false);
        } else if (check instanceof Filter.Prefix prefix) {
            return texts(prefix.phrase()).anyMatch(phrase -> Phrases.contains(value, phrase, true));
        } else if (check instanceof Filter.Stems stems) {
            return texts(stems.language())
                    .filter(Phrases::isLanguage)
                    .anyMatch(language ->
                            texts(stems.phrase()).anyMatch(phrase -> Phrases.containsStems(value, phrase, language)));
        }
        return Texts.isKindOf(value, ((Filter.KindOf) check).kind());
    }

    private boolean hasValue(Filter.Check check, Node here) {
        Predicate<Term> present = term -> terms.isPresent(term, here);
        if (check instanceof Filter.Compare compare) {
            return present.test(compare.other());
        } else if (check instanceof Filter.Between between) {
            return present.test(between.low()) && present.test(between.high());
        } else if (check instanceof Filter.In in) {
            return in.list().stream().anyMatch(present);
        } else if (check instanceof Filter.InNetwork in) {
            return in.networks().stream().anyMatch(present);
        } else if (check instanceof Filter.Prefix prefix) {
            return present.test(prefix.phrase());
        } else if (check instanceof Filter.Stems stems) {
            return present.test(stems.phrase()) && texts(stems.language()).anyMatch(Phrases::isLanguage);
        }
        return !(check instanceof Filter.Given given) || present.test(given.variable());
    }

    private boolean compares(String value, Term subject, String operator, Term other, Node here) {
        if (other instanceof Term.Variable) {
            return terms.writtenOut(other).stream()
                    .anyMatch(literal -> compares(value, subject, operator, literal, here));
        }
        Reading reading = Stream.of(subject, other).anyMatch(term -> named(term, "=") == Reading.TIME)
                ? Reading.TIME
                : Collections.max(List.of(named(subject, operator), named(other, operator)));
        if (reading == Reading.VERBATIM && Stream.of(subject, other).anyMatch(FilterOracle::isRespelled)) {
            throw new Undecided("how a number of the filter's is spelled as text");
        }
        for (String otherValue : terms.values(other, here)) {
            boolean ordersDates = reading == Reading.NONE
                    && !operator.equals("=")
                    && Stream.of(value, otherValue)
                            .allMatch(text -> Readings.time(text).isPresent()
                                    || Readings.hasTimeOfDay(text)
                                    || Readings.isAmbiguous(text));
            boolean noNumbers = reading == Reading.NONE
                    && operator.equals("=")
                    && (subject instanceof Term.Call
                            || other instanceof Term.Call
                            || (terms.isJsonString(value, subject, here)
                                    && terms.isJsonString(otherValue, other, here)));
            boolean asText = noNumbers
                    && Readings.number(value).isPresent()
                    && Readings.number(otherValue).isPresent();
            if (Readings.compare(value, otherValue, asText ? Reading.TEXT : ordersDates ? Reading.TIME : reading)
                    .filter(sign -> fits(sign, operator))
                    .isPresent()) {
                return true;
            }
        }
        return false;
    }

    private static boolean isRespelled(Term term) {
        return term instanceof Term.Numeral numeral
                ? !numeral.spelling().matches("0|-?[1-9]\\d*(\\.\\d+)?")
                : !(term instanceof Term.Text) && named(term, "=") == Reading.NUMBER;
    }

    private static boolean fits(int sign, String operator) {
        return operator.contains(sign < 0 ? "<" : sign > 0 ? ">" : "=");
    }

    /** Returns the reading that a side of a comparison names. */
    private static Reading named(Term term, String operator) {
        if (term instanceof Term.Path || term instanceof Term.Header) {
            return Reading.NONE;
        } else if (term instanceof Term.Text text
                && text.given()
                && !operator.equals("=")
                && Readings.number(text.text()).isPresent()) {
            return Reading.NUMBER;
        } else if (term instanceof Term.Text text) {
            if (operator.equals("=")) {
                return Reading.TEXT;
            }
            return Readings.hasTimeOfDay(text.text())
                    ? Reading.TIME
                    : Readings.time(text.text()).isPresent() ? Reading.DATE : Reading.TEXT;
        } else if (term instanceof Term.Call call) {
            return switch (call.function()) {
                case "lower", "upper", "prose" -> Reading.NONE;
                case "text" -> Reading.VERBATIM;
                case "epoch", "epoch_ms" -> Reading.TIME;
                default -> Reading.NUMBER;
            };
        } else if (term instanceof Term.Bool) {
            return Reading.BOOLEAN;
        } else if (term instanceof Term.Timestamp || term instanceof Term.Now || term instanceof Term.Shifted) {
            return Reading.TIME;
        }
        return Reading.NUMBER;
    }
}
