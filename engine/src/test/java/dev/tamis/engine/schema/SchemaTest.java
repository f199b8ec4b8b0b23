package dev.tamis.engine.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.engine.Engine;
import dev.tamis.engine.Settings;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.explain.Explainer;
import dev.tamis.engine.explain.Finding;
import dev.tamis.engine.explain.TestVerdict;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.variables.Params;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaTest {
    private static final Schema SHOP = Schema.EMPTY.merge(payload("""
            <schema>
              <topic name="Sale">
                <mandatory attribute="cost"/><optional attribute="shop"/><optional attribute="shelf"/>
                <optional attribute="tags"/><optional attribute="lines.qty"/><optional attribute="@new"/>
                <optional attribute="until"/><optional attribute="at[1]"/><optional attribute="header('Rank')"/>
              </topic>
              <topic name="Signed"><mandatory attribute="`by`"/></topic>
              <domain name="shops" type="enumerated"><value> North </value><value>R&amp;D "&lt;1&gt;"</value></domain>
              <domain name="shelves" type="hierarchical">
                <node name="Tools"><node name="Saws"/><node name="Other"/></node>
                <node name="Toys"><node name="Other"/></node>
              </domain>
              <attribute name="cost" domain="numeric"/><attribute name="shop" domain="shops"/>
              <attribute name="shelf" domain="shelves"/><attribute name="tags" domain="string" multiple="true"/>
              <attribute name="lines.qty" domain="numeric" multiple="true"/><attribute name="@new" domain="boolean"/>
              <attribute name="until" domain="time"/><attribute name="at[1]" domain="numeric"/>
              <attribute name="header('rank')" domain="numeric"/><attribute name="by" domain="string"/>
            </schema>"""));

    private final Engine<Integer> engine = new Engine<>(Settings.DEFAULT.withSchema(() -> SHOP));
    private final MessageCheck check = new MessageCheck(ReadLimits.DEFAULT);

    static Payload payload(String text, String... topics) {
        return new Payload(text.getBytes(StandardCharsets.UTF_8), null, Map.of(), Set.of(topics));
    }

    private static Definition filter(String text, String... topics) {
        return Definition.of(Language.FILTER, text).withTopics(Set.of(topics));
    }

    @Test
    void theDocumentGivesTheSchemaBack() {
        assertThat(Schema.EMPTY.merge(payload(SHOP.document())).document())
                .isEqualTo(SHOP.document())
                .contains("<value>North</value>", "R&amp;D &quot;&lt;1&gt;&quot;");
        assertThat(SHOP.merge(payload(SHOP.document())).hasSameKinds(SHOP)).isTrue();
    }

    @Test
    void aDeclarationReplacesItsNamesakeAndKeepsTheRest() {
        Schema merged = SHOP.merge(
                payload("<schema><domain name='shelves' type='hierarchical'><node name='Food'/></domain></schema>"));
        assertThat(merged.hasSameKinds(SHOP)).isFalse();
        assertThat(check.fault(merged, payload("{\"cost\":1,\"shelf\":\"Food\"}", "Sale")))
                .isEmpty();
        assertThat(check.fault(merged, payload("{\"cost\":1,\"shelf\":\"Saws\"}", "Sale")))
                .isPresent();
        assertThat(check.fault(SHOP, payload("{\"cost\":1,\"shelf\":\"Saws\"}", "Sale")))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            <atribute/>                                                  | not <atribute>
            <attribute name='a' domain='number'/>                        | there is no domain 'number'
            <attribute name='a b' domain='string'/>                      | 'a b' is none
            <attribute name='this' domain='string'/>                     | cannot be 'this'
            <attribute name='*.a' domain='string'/>                      | cannot have * or json()
            <attribute name='a' domain='string' multiple='yes'/>         | not 'yes'
            <attribute name='a' domain='string' multi='true'/>           | not 'multi'
            <attribute domain='string'/>                                 | needs 'name'
            <topic name='t'/><topic name='t'/>                           | declared twice
            <topic name='t'><optional attribute='a'/></topic>            | no attribute 'a'
            <domain name='time' type='enumerated'/>                      | built in
            <domain name='d' type='enumerated'/>                         | is empty
            <domain name='d' type='enumerated'>a, b</domain>             | not the text 'a, b'
            <domain name='d' type='hierarchical'><node name='a'/><node name='a'/></domain> | two nodes
            """)
    void aBadDocumentIsRefusedAtItsPlace(String declaration, String reason) {
        assertThatThrownBy(() -> SHOP.merge(payload("\n<schema>\n" + declaration + "\n</schema>")))
                .isInstanceOf(MalformedInput.class)
                .hasMessageStartingWith("3:")
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'cost':'1e3','shop':'North','shelf':'Toys > Other','tags':['a',['b',2]],'other':{'cost':'x'}}",
                "{'cost':[1],'shop':null,'lines':[{'qty':1},{'qty':2}],'@new':'TRUE','until':'2026-01-31','at':['x',2]}",
                "<s new='false'><cost> 1<b>2</b> </cost><x><cost>x</cost></x><at>x</at><at>2</at><shop> North </shop></s>"
            })
    void aMessageFits(String message) {
        assertThat(check.fault(SHOP, payload(message.replace('\'', '"'), "Sale", "undeclared")))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            {"cost":[]}                              | 'cost' of topic 'Sale' is mandatory
            {"cost":"low"}                           | is 'low'; it must be a number
            {"cost":1,"cost":2}                      | has the values '1', '2'
            {"cost":1,"tags":{"a":1}}                | 'tags' of topic 'Sale' is an object
            {"cost":1,"shop":"north"}                | is 'north'; it must be one of 'North', 'R&D
            {"cost":1,"shelf":"Other"}               | 'Tools/Other', 'Toys/Other'
            {"cost":1,"shelf":"Toys/Saws"}           | a node of 'shelves'
            {"cost":1,"lines":[{"qty":1},{"qty":""}]} | 'lines.qty'
            {"cost":1,"until":"soon"}                | a time
            {"cost":1,"at":[1,"x"]}                  | 'at[1]'
            <s new='1'><cost>1</cost></s>            | true or false
            <s><cost>1<b>x</b></cost></s>            | is '1x'
            """)
    void aMessageBreaksItsTopicOnly(String message, String fault) {
        assertThat(check.fault(SHOP, payload(message, "Sale")).orElseThrow()).contains(fault);
        assertThat(check.fault(SHOP, payload(message, "undeclared"))).isEmpty();
    }

    @Test
    void everyTopicAndDeclaredHeaderCounts() {
        Payload message = payload("{\"cost\":1}", "Sale", "Signed");
        assertThat(check.fault(SHOP, message).orElseThrow()).contains("'by' of topic 'Signed'");
        assertThat(check.faultOfPart(SHOP, message)).isEmpty();
        assertThat(check.fault(SHOP, new Payload(message.bytes(), null, Map.of("RANK", "x"), Set.of("Sale"))))
                .isPresent();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cost * 2 BETWEEN 1 AND lines.qty AND @new AND until > now() AND until < '2030-01-01'",
                "ANY lines (qty > 1) AND count(lines) > 1 AND EXISTS lines AND lines[0].qty = 2 AND at[1] < 3",
                "shop IN ('North') AND lower(shop) = 'north' AND shelf IS NOT KIND OF 'Saws' AND shelf LIKE 'T%'",
                "until BETWEEN '2026-03-01' AND '2026-03-01 08:30'",
                "*.qty * 2 > 1 AND ANY * (qty = 1) AND * = 'North' AND ANY json(tags) (some.thing > 1) AND json(tags).n + 1 = 2",
                "tags IN network('10.0.0.0/8') AND cost IS DISTINCT FROM lines.qty AND inside(cost, cost, lines)",
                "text(cost) LIKE '1%' AND text(until) = cost AND epoch(cost) < until AND prose(tags) CONTAINS stem('a', 'en')",
                "lower(tags) = 'true' AND lower(tags) IN ('true', 'false') AND @new = FALSE",
                "this CONTAINS 'x' AND tags NOT CONTAINS 'y' AND length(tags) > 1 AND header('any') = 'z' AND shop IS NULL"
            })
    void aFilterFits(String text) {
        assertThat(engine.compile(filter(text, "Sale")).condition()).isInstanceOf(Condition.And.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            cots < 1                 | 'cots' is no attribute of topic 'Sale', which has 'cost'
            by = 'x'                 | 'by' is no attribute
            EXISTS cost.net          | 'cost.net' is no attribute
            lines = 1                | 'lines' is no attribute
            cost < count(x)          | 'x' is no attribute
            *.size > 1               | '*.size' is no attribute
            *.qty LIKE '1%'          | 'lines.qty' has the domain 'numeric'
            json(cost).a = 1         | cannot be tested as text
            cost IN network('::/0')  | cannot be tested as text
            inside(1, 2, zone)       | 'zone' is no attribute
            cost IS DISTINCT FROM until | 'until' has the domain 'time'
            cost = 'low'             | it must be a number
            cost < '20'              | cannot be ordered as text
            cost LIKE '1%'           | cannot be tested as text
            cost                     | true or false
            epoch(tags) > now()      | as a number
            prose(cost) = 'a'        | cannot be tested as text
            cost CONTAINS prefix('1') | cannot be tested as text
            text(cots) = 'a'         | 'cots' is no attribute
            cost < until             | 'until' has the domain 'time'
            tags + 1 > 2             | as a number
            until > 5                | as a number
            shop <> 'South'          | one of 'North'
            shop IS KIND OF 'North'  | does not apply
            shelf IS KIND OF 'Cars'  | a node of 'shelves'
            """)
    void aFilterIsHeldToTopicsThatAreAllDeclared(String test, String reason) {
        String text = "cost > 0 AND " + test;
        assertThatThrownBy(() -> engine.compile(filter(text, "Sale")))
                .isInstanceOfSatisfying(InvalidCondition.class, fault -> {
                    assertThat(fault.breaksSchema()).isTrue();
                    assertThat(fault.column()).isEqualTo(14);
                    assertThat(fault.reason()).contains(reason);
                });
        assertThat(engine.compile(filter(text, "Sale", "undeclared")))
                .isEqualTo(engine.compile(filter(text, "Sale", "undeclared"), Schema.EMPTY));
    }

    @ParameterizedTest
    @ValueSource(strings = {"tags >= '2026-03-01 08:30'", "tags BETWEEN '2026-03-01' AND '2026-03-01 08:30'"})
    void aStoredFilterLoadsThoughItsBoundWasCheckedAsText(String text) {
        assertThatThrownBy(() -> engine.admit(filter(text, "Sale"))).hasMessageContaining("cannot be tested as");
        assertThat(engine.compile(filter(text, "Sale"))).isEqualTo(engine.compile(filter(text, "Sale"), Schema.EMPTY));
    }

    @Test
    void aWildcardAndAParameterFollowTheTree() {
        Definition any = filter("* IS KIND OF $k").withParams(Params.NONE.with(Map.of("k", "Tools")));
        engine.change(changes -> changes.put(1, engine.admit(any)));
        assertThat(engine.match(payload("{\"shelf\":\"Saws\"}")).size()).isEqualTo(1);
        assertThat(engine.match(payload("{\"other\":\"Tools/Awls\"}")).size()).isEqualTo(1);
        assertThat(engine.match(payload("{\"shelf\":\"Toys\"}")).size()).isZero();
    }

    @Test
    void twoPathsAreEqualIfTheyNameOneNode() {
        Definition same = filter("wanted = shelf");
        engine.change(changes -> changes.put(1, engine.compile(same)));
        Explainer explainer = new Explainer(Settings.DEFAULT.withSchema(() -> SHOP));
        Map.of("Saws|Tools > Saws", true, "Saws|Tools", false, "Cars|Cars", true, "Cars|Vans", false)
                .forEach((pair, equal) -> {
                    Payload message = payload("<m><shelf>" + pair.replace("|", "</shelf><wanted>") + "</wanted></m>");
                    assertThat(engine.match(message).size() == 1).as(pair).isEqualTo(equal);
                    Finding finding = explainer
                            .explain(same, message, Instant.EPOCH)
                            .tests()
                            .get(0);
                    assertThat(finding.verdict()).isEqualTo(equal ? TestVerdict.PASSED : TestVerdict.FAILED);
                    assertThat(finding.saw()).hasSize(2);
                });
        engine.change(changes -> changes.remove(1));
        assertThat(engine.size()).isZero();
    }

    @Test
    void aNameThatSeveralNodesShareIsNeverGuessed() {
        assertThatThrownBy(() -> engine.compile(filter("shelf = 'Other'"))).hasMessageContaining("'Toys/Other'");
    }
}
