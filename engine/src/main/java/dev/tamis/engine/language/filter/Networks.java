package dev.tamis.engine.language.filter;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Use;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.language.filter.Fragment.Side;
import dev.tamis.engine.value.IpAddresses;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The list in {@code ip IN network(...)}, and what a variable means there. */
enum Networks implements Use {
    INSTANCE;

    /** Takes the brackets after {@code network}. All the constants in them become one test. */
    static Condition parse(Lexer lexer, OperandParser operands, Side subject, boolean negated) {
        List<Object> constants = new ArrayList<>();
        Set<String> variables = new LinkedHashSet<>();
        List<Condition> present = new ArrayList<>();
        lexer.expect(Token.OPEN, "'(' and a list of networks");
        do {
            int position = lexer.position();
            if (!lexer.isVariable() && lexer.token() != Token.TEXT) {
                throw lexer.expected("a network in quotes, such as '10.0.0.0/8', or a variable");
            }
            Side member = operands.side();
            present.add(Tests.hasValue(member));
            if (member.operand() instanceof Operand.Variable variable) {
                operands.repeat(subject, position);
                variables.add(variable.name());
            } else {
                constants.addAll(checked(member.operand(), lexer, position));
            }
        } while (lexer.accept(Token.COMMA));
        lexer.expect(Token.CLOSE, "',' or ')'");
        List<ValueTest> tests = new ArrayList<>(INSTANCE.tests(constants));
        variables.forEach(name -> tests.add(new ValueTest.Given(name, INSTANCE)));
        Condition plain = Tests.passesAny(subject, tests);
        return negated ? Tests.negate(plain, subject, Condition.or(present)) : plain;
    }

    @Override
    public List<ValueTest> tests(List<Object> values) {
        Set<String> prefixes = new LinkedHashSet<>();
        values.forEach(value -> prefixes.addAll(IpAddresses.ofNetwork(value.toString())));
        return prefixes.isEmpty() ? List.of() : List.of(new ValueTest.InNetwork(prefixes));
    }

    private static List<Object> checked(Operand constant, Lexer lexer, int position) {
        List<Object> values = constant instanceof Operand.Constants list
                ? list.values()
                : List.of(constant instanceof Operand.Text text ? text.text() : "");
        if (values.stream()
                .anyMatch(value -> IpAddresses.ofNetwork(value.toString()).isEmpty())) {
            throw lexer.error(
                    position,
                    "expected an address, or a network such as '10.0.0.0/8' or '2001:db8::/32',"
                            + " of at most 32 bits for IPv4 and 128 for IPv6");
        }
        return values;
    }
}
