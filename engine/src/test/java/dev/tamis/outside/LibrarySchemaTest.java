package dev.tamis.outside;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.InvalidSubscriptionException;
import dev.tamis.MalformedMessageException;
import dev.tamis.Matcher;
import dev.tamis.Message;
import dev.tamis.Subscription;
import org.junit.jupiter.api.Test;

class LibrarySchemaTest {
    private final Matcher<String> matcher = Matcher.builder()
            .schema("""
                    <schema>
                      <domain name="shelves" type="hierarchical"><node name="Tools"><node name="Saws"/></node></domain>
                      <attribute name="shelf" domain="shelves"/>
                    </schema>""")
            .schema("<schema><topic name='Sale'><mandatory attribute='shelf'/></topic></schema>")
            .build();

    @Test
    void kindsFollowItsTrees() {
        Subscription tools = Subscription.filter("shelf IS KIND OF 'Tools'");
        Message saw = Message.of("{\"shelf\": \"Saws\"}").withTopic("Sale");
        matcher.put("tools", tools);

        assertThat(matcher.match(saw)).containsExactly("tools");
        assertThat(matcher.explain(tools, saw).matches()).isTrue();
    }

    @Test
    void whatDoesNotFitADeclaredTopicIsRefused() {
        Message toy = Message.of("{\"shelf\": \"Toys\"}");

        assertThat(matcher.match(toy)).isEmpty();
        assertThatThrownBy(() -> matcher.match(toy.withTopic("Sale")))
                .isInstanceOf(MalformedMessageException.class)
                .hasMessageContaining("attribute 'shelf' of topic 'Sale' is 'Toys'");
        assertThatThrownBy(
                        () -> matcher.put("a", Subscription.filter("price < 1").withTopic("Sale")))
                .isInstanceOf(InvalidSubscriptionException.class)
                .hasMessageContaining("price");
    }

    @Test
    void aBadDocumentIsRefusedWithItsPlace() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Matcher.builder().schema("<schema>\n<attribute name='a' domain='none'/></schema>"))
                .withMessageStartingWith("invalid schema at 2:")
                .withMessageContaining("none");
    }
}
