package dev.tamis.outside;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.InvalidSubscriptionException;
import dev.tamis.MalformedMessageException;
import dev.tamis.Matcher;
import dev.tamis.Matches;
import dev.tamis.Message;
import dev.tamis.Subscription;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LibraryPreviousTest {
    private final Matcher<String> matcher = Matcher.create();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            price < previous(price)                       | {"price":9}           | {"price":8}           | true
            price < previous(price)                       | {"price":8}           | {"price":8}           | false
            price < previous(price)                       |                       | {"price":8}           | false
            price < 0.9 * PREVIOUS (price)                | <a><price>9</price></a> | {"price":8}         | true
            @id = previous(@id)                           | {"@id":"7"}           | <a id="7"/>           | true
            previous(this) = 'x'                          | <a>x</a>              | <a>y</a>              | true
            s IS DISTINCT FROM previous(s)                |                       | {"s":"new"}           | true
            s IS DISTINCT FROM previous(s)                | {"s":"new"}           | {"s":"new"}           | false
            previous(s) IS NULL                           |                       | {"s":"new"}           | true
            previous(tags[1]) = 'b'                       | {"tags":["a","b"]}    | {"tags":["b"]}        | true
            count(tags) > count(previous(tags))           | {"tags":["a"]}        | {"tags":["a","b"]}    | true
            previous(title) CONTAINS 'tide'               | {"title":"Tide"}      | {"title":"Ebb"}       | true
            ANY previous(lines) (sku = 'x' AND qty > 1)   | {"lines":[{"sku":"x","qty":2}]} | {}          | true
            ANY lines (qty > previous(most))              | {"most":1}            | {"lines":[{"qty":2}]} | true
            previous(json(t).a) = 1 AND json(t).a = 2     | {"t":"{\\"a\\":1}"}   | {"t":"{\\"a\\":2}"}   | true
            previous(header('h')) = 'before'              | {}                    | {}                    | true
            previous = 1 AND ANY previous (this = 1)      | {"previous":2}        | {"previous":1}        | true""")
    void aFilterReadsThePreviousMessageAndItsExplanationAgrees(
            String filter, String previous, String body, boolean matches) {
        Message message = Message.of(body)
                .withPrevious(previous == null ? null : Message.of(previous).withHeader("h", "before"))
                .withHeader("h", "now");
        matcher.put("it", Subscription.filter(filter));

        assertThat(matcher.match(message).isEmpty()).isEqualTo(!matches);
        assertThat(matcher.explain(Subscription.filter(filter), message).toString())
                .contains((matches ? "yes  " : "no   ") + filter);
    }

    @Test
    void previousValuesAreIndexedAndShown() {
        Message message = Message.of("{\"s\":\"sold\"}").withPrevious(Message.of("{\"s\":\"open\"}"));

        assertThat(matcher.explain(Subscription.filter("previous(s) = 'held'"), message)
                        .toString())
                .contains("previous(s) is 'open'", "Indexed on: previous(s) = 'held'");
        assertThat(matcher.explain(Subscription.filter("previous(s) = 'held'"), message.withPrevious(null))
                        .toString())
                .contains("There is no previous message");
    }

    @Test
    void aSeriesEntersAndLeaves() {
        matcher.put("hot", Subscription.filter("t > 55").onEnter());
        matcher.put("cool", Subscription.filter("t > 55").onLeave());
        matcher.put("turns down", Subscription.filter("t < previous(t)").onEnter());
        List<Set<String>> found = new ArrayList<>();
        Message last = null;
        for (int t : new int[] {56, 60, 58, 50, 57}) {
            last = Message.of(Map.of("t", t)).withPrevious(last);
            found.add(matcher.match(last).toSet());
        }

        assertThat(found).containsExactly(Set.of("hot"), Set.of(), Set.of("turns down"), Set.of("cool"), Set.of("hot"));
    }

    @Test
    void bothMessagesAreJudgedByTheContextOfNow() {
        matcher.put("over", Subscription.filter("t > $limit").onEnter());
        Message message = Message.of("{\"t\":60}").withPrevious(Message.of("{\"t\":50}"));

        matcher.updateContext("default", Map.of("limit", 55));
        assertThat(matcher.match(message)).containsExactly("over");
        matcher.updateContext("default", Map.of("limit", 45));
        assertThat(matcher.match(message)).isEmpty();
    }

    @Test
    void whatLeavesIsCutByItsSelectAndHasNoResultOfAQuery() {
        matcher.put("cut", Subscription.filter("t > 55").withSelect("t").onLeave());
        matcher.put("query", Subscription.xquery("/r/t[. > 55]").onLeave());
        matcher.put("pattern", Subscription.pattern("{\"t\":[60]}").onLeave());

        Matches<String> json = matcher.match(Message.of("{\"t\":50,\"u\":1}").withPrevious(Message.of("{\"t\":60}")));
        Matches<String> xml =
                matcher.match(Message.of("<r><t>50</t></r>").withPrevious(Message.of("<r><t>60</t></r>")));

        assertThat(json).containsExactlyInAnyOrder("cut", "pattern");
        assertThat(json.results()).isEqualTo(Map.of("cut", List.of("{\"t\":50}")));
        assertThat(xml).containsExactly("query");
        assertThat(xml.results()).isEmpty();
        assertThat(matcher.size()).isEqualTo(3);
    }

    @Test
    void anErrorCountsAsNoMatchOnEitherMessage() {
        Subscription hot = Subscription.xpath("xs:integer(/t) idiv 1 > 55");
        matcher.put("enters", hot.onEnter());
        matcher.put("leaves", hot.onLeave());

        Matches<String> mended = matcher.match(Message.of("<t>60</t>").withPrevious(Message.of("<t>?</t>")));
        Matches<String> broken = matcher.match(Message.of("<t>?</t>").withPrevious(Message.of("<t>60</t>")));

        assertThat(mended).containsExactly("enters");
        assertThat(mended.errors()).isEmpty();
        assertThat(broken).containsExactly("leaves");
        assertThat(broken.errors()).containsOnlyKeys("enters");
    }

    @Test
    void anExplanationTellsWhichMessageStoodInTheWay() {
        Subscription hot = Subscription.filter("t > 55");
        Message message = Message.of("{\"t\":60}").withPrevious(Message.of("{\"t\":58}"));

        assertThat(matcher.explain(hot.onEnter(), message).toString())
                .contains("NO MATCH", "t is 60", "t is 58", "The previous message matches too");
        assertThat(matcher.explain(hot.onLeave(), message).toString()).contains("it does not leave");
    }

    @Test
    void theSchemaKnowsThePreviousMessagesAttributes() {
        Matcher<String> shop = Matcher.builder().schema("""
                <schema>
                  <domain name="shelves" type="hierarchical"><node name="Tools"><node name="Saws"/></node></domain>
                  <attribute name="shelf" domain="shelves"/>
                  <topic name="Sale"><optional attribute="shelf"/></topic>
                </schema>""").build();
        shop.put(
                "moved",
                Subscription.filter("previous(shelf) IS KIND OF 'Tools'").withTopic("Sale"));

        assertThat(shop.match(Message.of("{}").withTopic("Sale").withPrevious(Message.of(Map.of("shelf", "Saws")))))
                .containsExactly("moved");
        assertThatThrownBy(() -> shop.put(
                        "slip", Subscription.filter("previous(shelv) = 'x'").withTopic("Sale")))
                .hasMessageContaining("is no attribute");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            previous(previous(a)) = 1 | cannot be nested
            previous(a + 1) = 1       | takes one path
            previous($a) = 1          | a variable has only its present value""")
    void previousTakesOnePath(String filter, String cause) {
        assertThatThrownBy(() -> matcher.put("it", Subscription.filter(filter)))
                .isInstanceOf(InvalidSubscriptionException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aMalformedPreviousMessageIsNamed() {
        matcher.put("it", Subscription.filter("a = 1").onEnter());

        assertThatThrownBy(() -> matcher.match(Message.of("{}").withPrevious(Message.of("{\"a\":"))))
                .isInstanceOf(MalformedMessageException.class)
                .hasMessageContaining("in the previous message");
    }
}
