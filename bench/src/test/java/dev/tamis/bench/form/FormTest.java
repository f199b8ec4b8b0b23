package dev.tamis.bench.form;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.Matcher;
import dev.tamis.Matches;
import dev.tamis.Message;
import dev.tamis.bench.form.Form.Constants;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FormTest {
    @ParameterizedTest
    @MethodSource("dev.tamis.bench.form.Form#all")
    void theSameFewMatchWithLiteralsParametersAndContext(Form form) {
        List<Set<Integer>> due = answers(form, Constants.LITERALS, 60);

        for (Constants constants : form.ways()) {
            assertThat(answers(form, constants, 90)).as(constants.name()).isEqualTo(due);
        }
    }

    private static List<Set<Integer>> answers(Form form, Constants constants, int size) {
        Matcher<Integer> matcher = form.matcher(constants, size);
        return form.orders().small().stream()
                .map(message -> matcher.match(Message.of(message)))
                .peek(matches -> assertThat(matches.errors()).isEmpty())
                .map(Matches::toSet)
                .toList();
    }
}
