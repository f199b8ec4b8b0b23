package dev.tamis.server;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The console as a subscriber uses it. */
class ConsoleSubscriberTest extends BrowserTest {
    @Test
    void buildsASubscriptionAndWatchesItMatch() {
        served.call("POST /v1/schema", SHOP).is(200);
        sell("Saws", "8", "earlier saw");
        sell("Kites", "8", "earlier kite");
        signIn(account("subscribers/ann", ""));

        // By keyboard: into the tree, open Tools, go down to Saws and back up.
        field("Value").focus();
        List.of("Enter", "Tab", "ArrowRight", "ArrowDown", "ArrowLeft", "Enter").forEach(page.keyboard()::press);
        button("Add a test").click();
        assertThat(field("Operator").last()).containsText("is less than");
        assertThat(field("Operator").last()).not().containsText("kind of");
        field("Value").last().fill("20");
        assertThat(field("The filter")).hasText("shelf IS KIND OF 'Tools' AND price.net < 20");
        assertThat(card("Preview")).containsText("1 of the messages since");
        assertThat(card("Preview")).containsText("earlier saw");
        button("Subscribe").click();

        assertThat(page.getByText("Nothing yet")).isVisible();
        sell("Drills", "25", "dear drill");
        sell("Drills", "12.50", "cheap drill");
        Locator notification = page.getByRole(AriaRole.ARTICLE);
        assertThat(notification).hasCount(1);
        for (String shown : List.of("Sale", "tools-20", "cheap drill", "12.50")) {
            assertThat(notification).containsText(shown);
        }

        button("Why?").click();
        Locator why = page.getByRole(AriaRole.DIALOG);
        assertThat(why).containsText("It matches.");
        field("Message").fill("3");
        button("Explain").click();
        assertThat(why).containsText("It does not match.");
        assertThat(why).containsText("price.net is 25");
    }

    @Test
    void everyOperatorOnOfferMakesAFilterThatTheSchemaAccepts() {
        served.call("POST /v1/schema", SHOP).is(200);
        signIn(account("subscribers/ann", ""));
        List<?> filters = (List<?>) page.evaluate("""
                async () => {
                  const { schema } = await import("./console/files/scripts/core/schema.js");
                  const { operatorsFor, literal } = await import("./console/files/scripts/pages/subscribe/operators.js");
                  const samples = { numeric: "2", time: "2026-03-01T09:30", name: "x", enumerated: "new", hierarchical: "Toys/Kites" };
                  const sample = domain => literal(domain, samples[domain.type] ?? "it's 5% off!");
                  return [...schema.attributes.values()].flatMap(({ name, domain }) =>
                    operatorsFor(domain).map(operator => operator.write(name, ...operator.operands(domain).map(sample))));
                }""");
        assertThat(filters).hasSizeGreaterThan(30);
        filters.forEach(filter -> served.call("POST /v1/preview", "{`topics`:[`Sale`],`filter`:`" + filter + "`}")
                .is(200));
    }

    @Test
    void marksAFaultWhereItIsInEachLanguage() {
        signIn(account("subscribers/ann", ""));
        marks("Filter", "price < 20\nAND title LIKE LIKE 'a'", "LIKE");
        marks("XPath", "//book[nonesuch(.)]", "nonesuch");
        marks("XQuery", "for $a in //a\nreturn nonesuch($a)", "nonesuch");
        marks("Pattern", "{\"a\": [1,\n 2 3]}", "3");
        marks("Pattern", "{ \"a b\": [1],\n  \"c\": 25 }", "\"c\"");

        role(AriaRole.RADIO, "XPath").check();
        write("XPath", "//book");
        assertThat(card("Preview")).containsText("The condition is valid");
        field("Name").fill("books");
        button("Subscribe").click();
        assertThat(role(AriaRole.HEADING, "Notifications")).isVisible();
        assertThat(served.call("GET /v1/subscribers/ann/subscriptions/books").text("xpath"))
                .isEqualTo("//book");
    }

    @Test
    void editingTheContextChangesThePreviewAndKeepsWhatOthersSet() {
        served.publish("[{`price`:5},{`price`:15}]").is(201);
        String token = account("subscribers/ann", "");
        String context = " /v1/subscribers/ann/context";
        served.call("PATCH" + context, "{`budget`:1,`old`:true,`lat`:1}").is(204);
        signIn(token);
        role(AriaRole.RADIO, "Filter").check();
        write("Filter", "price < $budget");
        assertThat(card("Preview")).containsText("0 of the messages");

        served.call("PATCH" + context, "{`lat`:2}").is(204);
        write("Context", "{\"budget\": 10.50, \"lat\": 1}");
        button("Save context").click();
        assertThat(card("Preview")).containsText("1 of the messages");
        assertThat(served.call("GET" + context).body())
                .contains("\"budget\":10.50", "\"lat\":2")
                .doesNotContain("old");
    }

    @Test
    void replaysWhatThePreviewWouldFindThoughItHasNotCaughtUp() {
        served.publish("{`n`:1}").is(201);
        signIn(account("subscribers/ann", ""));
        field("Also deliver what the preview found").check();
        role(AriaRole.RADIO, "Filter").check();
        write("Filter", "n = 2");
        assertThat(card("Preview")).containsText("0 of the messages");

        // In one step, so that no preview comes between.
        page.evaluate("""
                () => {
                  document.querySelector("form .CodeMirror").CodeMirror.setValue("n = 1");
                  document.querySelector("form").requestSubmit();
                }""");
        assertThat(role(AriaRole.HEADING, "Notifications")).isVisible();
        assertThat(served.inbox("ann", "").size()).isEqualTo(1);
    }

    @Test
    void subscribesToEnteringAndKeepsThatThroughAnEdit() {
        served.call(
                        "POST /v1/messages?keyBy=room",
                        "{`room`:`attic`,`temp`:41} {`room`:`attic`,`temp`:56} {`room`:`attic`,`temp`:58}")
                .is(201);
        signIn(account("subscribers/ann", ""));
        role(AriaRole.RADIO, "Filter").check();
        write("Filter", "temp > 55");
        field("Name").fill("hot");
        field("Notify").selectOption("When a thing starts to match");

        assertThat(card("Preview")).containsText("1 of the messages");
        assertThat(card("Preview")).containsText(Pattern.compile("key attic.*56.*Previous message.*41"));
        button("Subscribe").click();
        assertThat(role(AriaRole.HEADING, "Notifications")).isVisible();
        assertThat(served.call("GET /v1/subscribers/ann/subscriptions/hot").text("on"))
                .isEqualTo("enter");
        visit("Subscriptions");
        role(AriaRole.LINK, "Edit").click();
        assertThat(field("Notify")).hasValue("enter");
    }

    @Test
    void thePreviewSeesPastAReplay() {
        served.publish("{}\n".repeat(1000)).is(201);
        served.call("PUT /v1/subscribers/bob/subscriptions/all?since=2000-01-01", "{`filter`:`TRUE`}")
                .is(201);
        signIn(account("subscribers/ann", ""));

        assertThat(card("Preview")).containsText("1,000 of the messages since");
    }

    @Test
    void thePreviewTriesFewerMessagesIfTheyAreLarge() {
        served.publish("<a>" + "x".repeat(4_000_000) + "</a>").is(201);
        served.publish("{}\n".repeat(20)).is(201);
        signIn(Served.ADMIN);

        assertThat(card("Preview").locator(".verdict strong")).hasText("4");
    }

    @Test
    void refusesANameOfDotsAndAnExpiryThatHasPassed() {
        signIn(account("subscribers/ann", ""));
        button("Remove this test").click();
        field("Name").fill("..");
        button("Subscribe").click();

        assertThat(page.getByRole(AriaRole.ALERT)).hasText("A name cannot be “..”.");

        field("Name").fill("over");
        page.getByText("More options").click();
        field("Expires").fill("1999-01-01T09:30");
        button("Subscribe").click();
        assertThat(page.getByRole(AriaRole.ALERT)).containsText("has passed");
    }

    @Test
    void findsEditsAndDeletesAmongManySubscriptions() {
        String token = account("subscribers/ann", "");
        String lines = IntStream.range(0, 30)
                .mapToObj(
                        i -> "{`subscriber`:`ann`,`id`:`s%02d`,`filter`:`n = %d`,`select`:[`n`]}".formatted(i, 100 + i))
                .collect(Collectors.joining("\n"));
        served.call("POST /v1/subscriptions", lines).is(200);
        signIn(token);

        visit("Delivery");
        field("Address").fill("ann@example.org");
        button("Save email").click();
        assertThat(card("Deliveries")).containsText("no mail server");

        visit("Subscriptions");
        Locator rows = page.locator("tbody tr");
        assertThat(rows).hasCount(25);
        button("Next").click();
        assertThat(rows).hasCount(5);
        page.getByRole(AriaRole.SEARCHBOX).fill("N = 107");
        assertThat(rows).hasCount(1);
        role(AriaRole.LINK, "Edit").click();
        role(AriaRole.COMBOBOX, "Delivery").selectOption("email");
        button("Save").click();
        assertThat(rows).hasCount(25);
        assertThat(served.call("GET /v1/subscribers/ann/subscriptions/s07").body())
                .contains("\"filter\":\"n = 107\"", "\"select\":[\"n\"]", "\"delivery\":\"email\"");

        button("Delete").first().click();
        page.getByRole(AriaRole.DIALOG).locator(".danger").click();
        assertThat(rows.first()).containsText("s01");
        served.call("GET /v1/subscribers/ann/subscriptions/s00").is(404);
    }

    private void marks(String language, String text, String culprit) {
        role(AriaRole.RADIO, language).check();
        write(language, text);
        assertThat(page.locator(".editor .fault")).hasText(culprit);
    }

    private void sell(String shelf, String price, String title) {
        served.call(
                        "POST /v1/messages?topic=Sale",
                        "{`shelf`:`%s`,`price`:{`net`:%s},`title`:`%s`}".formatted(shelf, price, title))
                .is(201);
    }
}
