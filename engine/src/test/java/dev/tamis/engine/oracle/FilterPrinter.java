package dev.tamis.engine.oracle;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Spells a filter in one of the many ways that mean the same. */
final class FilterPrinter {
    private static final Set<String> RESERVED = Set.of(
            "AND OR NOT IN IS BETWEEN LIKE ILIKE MATCHES CONTAINS EXISTS ANY ALL TRUE FALSE NULL THIS".split(" "));
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}_](\\w|-?\\p{L})*");

    /** How tightly a construct binds, loosest first. */
    private enum Level {
        OR,
        AND,
        NOT,
        SUM,
        PRODUCT,
        SIGN,
        ATOM
    }

    private final Dice dice;

    FilterPrinter(Dice dice) {
        this.dice = dice;
    }

    String print(Filter filter) {
        return filter(filter, Level.OR);
    }

    private String filter(Filter filter, Level needed) {
        if (filter instanceof Filter.Or or) {
            return bracket(joined(or.parts(), "OR", Level.OR), Level.OR, needed);
        }
        if (filter instanceof Filter.And and) {
            return bracket(joined(and.parts(), "AND", Level.AND), Level.AND, needed);
        }
        return bracket(simple(filter), Level.NOT, needed);
    }

    private String joined(List<Filter> parts, String keyword, Level level) {
        return parts.stream().map(part -> filter(part, level)).collect(Collectors.joining(infix(keyword)));
    }

    private String simple(Filter filter) {
        if (filter instanceof Filter.Constant constant) {
            return word(constant.value() ? "TRUE" : "FALSE");
        } else if (filter instanceof Filter.Not not) {
            return word("NOT") + blank() + filter(not.inner(), Level.NOT);
        } else if (filter instanceof Filter.Exists exists) {
            return dice.oneIn(2) ? call("EXISTS", path(exists.path())) : word("EXISTS") + blank() + path(exists.path());
        } else if (filter instanceof Filter.IsNull isNull) {
            return path(isNull.path()) + blank() + word(isNull.negated() ? "IS NOT NULL" : "IS NULL");
        } else if (filter instanceof Filter.Distinct distinct) {
            return term(distinct.left())
                    + infix(distinct.negated() ? "IS NOT DISTINCT FROM" : "IS DISTINCT FROM")
                    + term(distinct.right());
        } else if (filter instanceof Filter.Any any) {
            return word("ANY") + blank() + path(any.path()) + gap() + "(" + print(any.inner()) + ")";
        } else if (filter instanceof Filter.All all) {
            return word("ALL") + blank() + path(all.path()) + gap() + "(" + print(all.inner()) + ")";
        } else if (filter instanceof Filter.Flag flag) {
            return atom(flag.term());
        }
        Filter.Test test = (Filter.Test) filter;
        return term(test.subject()) + check(test.check(), test.negated());
    }

    private String check(Filter.Check check, boolean negated) {
        String not = negated ? "NOT " : "";
        if (check instanceof Filter.Compare compare) {
            String equality = negated ? dice.oneOf("<>", "!=") : dice.oneOf("=", "==");
            return gap()
                    + (compare.operator().equals("=") ? equality : compare.operator())
                    + gap()
                    + term(compare.other());
        } else if (check instanceof Filter.Between between) {
            return infix(not + "BETWEEN") + term(between.low()) + infix("AND") + term(between.high());
        } else if (check instanceof Filter.In in) {
            return blank() + call(not + "IN", terms(in.list()));
        } else if (check instanceof Filter.InNetwork in) {
            return infix(not + "IN")
                    + call("network", in.networks().stream().map(this::atom).collect(Collectors.joining(", ")));
        } else if (check instanceof Filter.Given given) {
            return infix((given.keyword().equals("KIND OF") ? "IS " : "") + not + given.keyword())
                    + atom(given.variable());
        } else if (check instanceof Filter.Like like) {
            return infix(not + (like.ignoreCase() ? "ILIKE" : "LIKE"))
                    + quoted(like.pattern())
                    + (like.escape().isEmpty() ? "" : infix("ESCAPE") + quoted(like.escape()));
        } else if (check instanceof Filter.Matches matches) {
            return infix(not + "MATCHES") + quoted(matches.regex());
        } else if (check instanceof Filter.Contains contains) {
            return infix(not + "CONTAINS") + quoted(contains.phrase());
        } else if (check instanceof Filter.Prefix prefix) {
            return infix(not + "CONTAINS") + call("prefix", atom(prefix.phrase()));
        } else if (check instanceof Filter.Stems stems) {
            return infix(not + "CONTAINS") + call("stem", atom(stems.phrase()) + "," + gap() + atom(stems.language()));
        }
        return infix("IS " + not + "KIND OF") + quoted(((Filter.KindOf) check).kind());
    }

    private String terms(List<Term> terms) {
        return terms.stream().map(this::term).collect(Collectors.joining("," + gap()));
    }

    private String term(Term term) {
        return term(term, Level.SUM);
    }

    private String term(Term term, Level needed) {
        if (term instanceof Term.Arithmetic arithmetic) {
            boolean sum = arithmetic.operator() == '+' || arithmetic.operator() == '-';
            Level own = sum ? Level.SUM : Level.PRODUCT;
            String right = term(arithmetic.right(), sum ? Level.PRODUCT : Level.SIGN);
            // A hyphen directly before a letter would continue a name.
            String space = arithmetic.operator() == '-' && !Character.isDigit(right.charAt(0)) ? blank() : gap();
            return bracket(term(arithmetic.left(), own) + space + arithmetic.operator() + space + right, own, needed);
        } else if (term instanceof Term.Minus minus) {
            return bracket("-" + gap() + term(minus.operand(), Level.ATOM), Level.SIGN, needed);
        } else if (term instanceof Term.Shifted shifted) {
            String unit = shifted.unit().name().toLowerCase(Locale.ROOT);
            int size = Math.abs(shifted.amount());
            String interval = size + " " + (size == 1 ? unit.substring(0, unit.length() - 1) : unit);
            String sign = shifted.amount() < 0 ? " - " : " + ";
            return bracket(
                    term(shifted.time()) + sign + word("INTERVAL") + blank() + quoted(interval), Level.SUM, needed);
        }
        return bracket(atom(term), Level.ATOM, needed);
    }

    private String atom(Term term) {
        if (term instanceof Term.Path path) {
            return path(path);
        } else if (term instanceof Term.Variable variable) {
            return "$" + variable.name();
        } else if (term instanceof Term.Header header) {
            return call("header", quoted(header.name()));
        } else if (term instanceof Term.Text text) {
            return quoted(text.text());
        } else if (term instanceof Term.Numeral numeral) {
            return numeral.spelling();
        } else if (term instanceof Term.Bool bool) {
            return word(bool.value() ? "TRUE" : "FALSE");
        } else if (term instanceof Term.Timestamp timestamp) {
            return word("TIMESTAMP") + blank() + quoted(timestamp.text());
        } else if (term instanceof Term.Now) {
            return call("now", "");
        } else if (term instanceof Term.Count count) {
            return call("count", path(count.path()));
        }
        Term.Call call = (Term.Call) term;
        return call(call.function(), terms(call.arguments()));
    }

    private String path(Term.Path path) {
        List<String> parts = new ArrayList<>();
        if (path.steps().isEmpty() || dice.oneIn(20)) {
            parts.add(word("this"));
        }
        for (Term.Step step : path.steps()) {
            String index = step.index().isPresent() ? "[" + step.index().getAsInt() + "]" : "";
            if (step.name().equals(Term.Step.JSON)) {
                String holder = parts.isEmpty() ? word("this") : String.join(".", parts);
                parts = new ArrayList<>(List.of(call("json", holder) + index));
            } else {
                parts.add(name(step.name(), parts.isEmpty()) + index);
            }
        }
        return String.join(".", parts);
    }

    private String name(String name, boolean first) {
        boolean reserved = first && RESERVED.contains(name.toUpperCase(Locale.ROOT));
        boolean plain = name.startsWith("@")
                || name.equals("*")
                || (PLAIN_NAME.matcher(name).matches() && !reserved && !dice.oneIn(12));
        return plain ? name : "`" + name + "`";
    }

    private String bracket(String text, Level own, Level needed) {
        return own.compareTo(needed) < 0 || dice.oneIn(25) ? "(" + gap() + text + gap() + ")" : text;
    }

    private String call(String function, String arguments) {
        return word(function) + (dice.oneIn(8) ? " (" : "(") + arguments + ")";
    }

    private String quoted(String text) {
        String quote = dice.oneIn(4) ? "\"" : "'";
        return quote + text.replace(quote, quote + quote) + quote;
    }

    private String infix(String keywords) {
        return blank() + word(keywords) + blank();
    }

    private String word(String keywords) {
        return (dice.oneIn(4) ? dice.anyCase(keywords) : keywords).replace(" ", blank());
    }

    private String blank() {
        return dice.oneIn(40) ? dice.oneOf("  ", "\t", "\n", "\r\n") : " ";
    }

    private String gap() {
        return dice.oneIn(3) ? "" : blank();
    }
}
