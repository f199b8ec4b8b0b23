package dev.tamis.engine.property;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.oracle.Dice;
import dev.tamis.engine.oracle.Message;
import dev.tamis.engine.oracle.Subscription;
import dev.tamis.engine.oracle.Verdict;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.toolkit.project.Projection;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import net.sf.saxon.s9api.XQueryExecutable;
import net.sf.saxon.s9api.XdmNode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each query gives on its own projection what it gives on the whole document, and trusting changes no byte. */
class ProjectionAgreesTest {
    private static final PlainSaxon SAXON = new PlainSaxon();

    private final Map<String, XdmNode> documents = new LinkedHashMap<>();
    private int shrunkWithAnswers;

    static Stream<Long> seeds() {
        return Seeds.stream(5);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void forXPath(long seed) throws Exception {
        Dice dice = new Dice(seed);
        RandomDocuments random = documents(dice);
        for (int i = 0; i < 60; i++) {
            String text = new RandomSelections(dice, random::value, i % 3 > 0).selection();
            Definition xpath = Definition.of(Language.XPATH, text).withNamespaces(RandomSelections.NAMESPACES);
            if (i % 2 == 0) {
                check(text, projection -> projection.addSelection(xpath));
            } else {
                check("boolean(" + text + ")", projection -> projection.addSubscription("s", xpath));
            }
        }
        assertThat(shrunkWithAnswers).isPositive();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void forXQuery(long seed) throws Exception {
        Dice dice = new Dice(seed);
        documents(dice);
        for (int i = 0; i < 40; i++) {
            String text = new RandomSelections(dice, () -> dice.oneOf("1", "2", "ab"), i % 2 > 0).query();
            Definition xquery = Definition.of(Language.XQUERY, text).withNamespaces(RandomSelections.NAMESPACES);
            check(text, projection -> projection.addSubscription("s", xquery));
        }
        assertThat(shrunkWithAnswers).isPositive();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void forFiltersAndXPathSubscriptions(long seed) throws IOException {
        Source source = Source.mixed(new Dice(seed));
        List<Message> messages = Stream.generate(source.messages())
                .filter(message -> message.text().startsWith("<"))
                .limit(8)
                .toList();
        for (int i = 0; i < 100; i++) {
            Subscription subscription = source.subscriptions().get();
            Projection projection = new Projection(ConditionLimits.DEFAULT, ReadLimits.DEFAULT);
            projection.addSubscription("s", subscription.definition());
            for (Message message : messages) {
                String projected = project(projection, message.text());
                Verdict expected = subscription.judge(message);
                if (expected != Verdict.UNDECIDED) {
                    assertThat(subscription.judge(new Message(
                                    projected,
                                    message.payload().headers(),
                                    message.payload().topics())))
                            .as("%s on %s, cut to %s", subscription, message.text(), projected)
                            .isEqualTo(expected);
                    shrunkWithAnswers += expected == Verdict.MATCH
                                    && projected.length() < message.text().length()
                            ? 1
                            : 0;
                }
            }
        }
        assertThat(shrunkWithAnswers).isPositive();
    }

    private RandomDocuments documents(Dice dice) throws Exception {
        RandomDocuments random = new RandomDocuments(dice);
        for (int i = 0; i < 6; i++) {
            String xml = random.next().text();
            documents.put(xml, SAXON.parse(xml));
        }
        return random;
    }

    private void check(String text, Consumer<Projection> addQuery) throws Exception {
        XQueryExecutable query = SAXON.compile(text);
        if (query == null) {
            return;
        }
        Projection projection = new Projection(ConditionLimits.DEFAULT, ReadLimits.DEFAULT);
        addQuery.accept(projection);
        for (Map.Entry<String, XdmNode> document : documents.entrySet()) {
            String projected = project(projection, document.getKey());
            List<String> expected = SAXON.items(query, document.getValue());
            if (expected != null) {
                assertThat(SAXON.items(query, SAXON.parse(projected)))
                        .as("%s on %s, cut to %s", text, document.getKey(), projected)
                        .isEqualTo(expected);
                shrunkWithAnswers += !expected.isEmpty()
                                && projected.length() < document.getKey().length() / 2
                        ? 1
                        : 0;
            }
        }
    }

    private static String project(Projection projection, String xml) throws IOException {
        ByteArrayOutputStream parsed = new ByteArrayOutputStream();
        ByteArrayOutputStream skimmed = new ByteArrayOutputStream();
        projection.write(new ByteArrayInputStream(xml.getBytes(UTF_8)), parsed);
        projection.writeTrusted(new ByteArrayInputStream(xml.getBytes(UTF_8)), skimmed, notice -> {});
        assertThat(skimmed.toString(UTF_8)).as(xml).isEqualTo(parsed.toString(UTF_8));
        return parsed.toString(UTF_8);
    }
}
