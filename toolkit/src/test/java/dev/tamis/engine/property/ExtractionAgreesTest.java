package dev.tamis.engine.property;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.oracle.Dice;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.toolkit.extract.ElementOrder;
import dev.tamis.toolkit.extract.Extraction;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.sf.saxon.s9api.XQueryExecutable;
import net.sf.saxon.s9api.XdmNode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Extraction gives what Saxon selects from the whole document. */
class ExtractionAgreesTest {
    private static final PlainSaxon SAXON = new PlainSaxon();
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Extraction extraction = new Extraction(ConditionLimits.DEFAULT, ReadLimits.DEFAULT);
    private final Map<String, XQueryExecutable> queries = new LinkedHashMap<>();
    private int results;

    static Stream<Long> seeds() {
        return Seeds.stream(8);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void onAnyDocument(long seed) throws Exception {
        Dice dice = new Dice(seed);
        RandomDocuments documents = new RandomDocuments(dice);
        add(new RandomSelections(dice, documents::value, false), 40);
        add(new RandomSelections(dice, documents::value, true), 3);
        for (int i = 0; i < 12; i++) {
            check(documents.next().text(), null);
        }
        assertThat(results).isPositive();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void withADtdOrElseSaysThatTheOrderIsBroken(long seed) throws Exception {
        Dice dice = new Dice(seed);
        Supplier<String> values = () -> dice.oneOf("1", "2", "ab");
        add(new RandomSelections(dice, values, false), 40);
        for (int i = 0; i < 10; i++) {
            RandomDtd dtd = new RandomDtd(dice, values);
            ElementOrder order = ElementOrder.of(dtd.text().getBytes(UTF_8));
            check(dtd.document(), order);
            try {
                check(new RandomDtd(dice, values).document(), order);
            } catch (MalformedInput e) {
                assertThat(e).hasMessageContaining("the DTD does not allow");
            }
        }
        assertThat(results).isPositive();
    }

    private void add(RandomSelections selections, int count) {
        for (int i = 0; i < count; i++) {
            String text = selections.selection();
            XQueryExecutable query = SAXON.compile(text);
            if (query != null && queries.put(text, query) == null) {
                extraction.add(Definition.of(Language.XPATH, text).withNamespaces(RandomSelections.NAMESPACES));
            }
        }
    }

    private void check(String xml, ElementOrder order) throws Exception {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Extraction.Report report = extraction.run(new ByteArrayInputStream(xml.getBytes(UTF_8)), order, 1 << 26, out);
        Map<String, List<String>> found = new HashMap<>();
        for (String line : out.toString(UTF_8).lines().toList()) {
            JsonNode parsed = JSON.readTree(line);
            found.computeIfAbsent(parsed.get("xpath").asText(), xpath -> new ArrayList<>())
                    .add(parsed.get("result").asText());
        }
        XdmNode document = SAXON.parse(xml);
        queries.forEach((text, query) -> {
            List<String> expected = SAXON.items(query, document);
            if (expected != null) {
                assertThat(report.errors()).as("%s on %s", text, xml).doesNotContainKey(text);
                assertThat(found.getOrDefault(text, List.of()).stream().sorted().toList())
                        .as("%s on %s", text, xml)
                        .isEqualTo(expected.stream().sorted().toList());
                results += expected.size();
            }
        });
    }
}
