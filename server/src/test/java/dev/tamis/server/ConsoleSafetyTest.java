package dev.tamis.server;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.APIRequestContext;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.Cookie;
import com.microsoft.playwright.options.RequestOptions;
import com.microsoft.playwright.options.SameSiteAttribute;
import dev.tamis.broker.account.Tenancy;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Sessions, and what becomes of hostile text. */
class ConsoleSafetyTest extends BrowserTest {
    private static final String HOSTILE = "<img src=x onerror=alert(1)><b>bold";

    @Override
    Served serve() {
        return new Served(folder, Tenancy.DEFAULT, 5);
    }

    @Test
    void showsHostileTextAsTextOnEveryPageAndFitsAPhone() {
        String inUrl = URLEncoder.encode(HOSTILE, StandardCharsets.UTF_8).replace("+", "%20");
        served.call("POST /v1/schema", SHOP.replace("Sale", HOSTILE.replace("<", "&lt;")))
                .is(200);
        served.call("POST /v1/schema", "<schema><topic name='Other'/></schema>").is(200);
        served.subscribe("default", inUrl, "title = '" + HOSTILE + "'");
        account("subscribers/" + inUrl, "");
        account("publishers/default", "");
        served.call("PUT /v1/publishers/default/patterns/" + inUrl, "{}").is(201);
        served.publish("{`title`:`%1$s`,`%1$s`:`%2$s`}".formatted(HOSTILE, "w".repeat(200)))
                .is(201);
        served.publish("<a><title>%s</title><b>bold</b></a>".formatted(HOSTILE.replace("<", "&lt;")))
                .is(201);
        page.setViewportSize(360, 740);
        signIn(Served.ADMIN);

        for (String title : List.of(
                "Subscribe",
                "Subscriptions",
                "Publish",
                "Patterns",
                "Monitor",
                "Schema",
                "Accounts",
                "Notifications")) {
            button("Menu").click();
            visit(title);
            showsAsText(page.getByRole(AriaRole.MAIN));
        }
        button("Why?").first().click();
        showsAsText(page.getByRole(AriaRole.DIALOG));
        assertThat(page.locator(".findings .badge").first().evaluate("mark => mark.scrollWidth - mark.clientWidth"))
                .as("how much of a verdict is cut off")
                .isEqualTo(0);
    }

    @Test
    void neitherTheCookieNorThePageAloneOpensAnything() {
        page.navigate(served.url());
        field("Token").fill("wrong");
        field("Token").press("Enter");
        assertThat(page.getByRole(AriaRole.ALERT)).containsText("The token is unknown");
        field("Token").fill(Served.ADMIN);
        field("Token").press("Enter");
        assertThat(button("Sign out")).isVisible();

        Cookie cookie = page.context().cookies().get(0);
        assertThat(cookie.httpOnly).isTrue();
        assertThat(cookie.sameSite).isEqualTo(SameSiteAttribute.STRICT);
        String share = (String) page.evaluate("localStorage['tamis.session']");
        assertThat(cookie.value + share).doesNotContain(Served.ADMIN);

        // These requests carry the cookie, as one forged by another page of the same site would.
        APIRequestContext forger = page.context().request();
        String route = served.url() + "/v1/messages";
        assertThat(forger.post(route, message()).status()).isEqualTo(401);
        assertThat(forger.post(route, message().setHeader("Tamis-Session", "A".repeat(share.length())))
                        .status())
                .isEqualTo(401);
        assertThat(forger.post(route, message().setHeader("Tamis-Session", share))
                        .status())
                .isEqualTo(201);
        served.callAs(null, "POST /v1/messages", "{}", "Tamis-Session", share).refuses(401, "sign in again");
        RequestOptions byForm = message().setHeader("Content-Type", "text/plain");
        assertThat(forger.post(served.url() + "/console/session", byForm).status())
                .isEqualTo(400);

        assertThat(forger.get(served.url()).headers().get("content-security-policy"))
                .contains("default-src 'none'", "frame-ancestors 'none'", "require-trusted-types-for")
                .doesNotContain("unsafe");
        for (String file : List.of("", "Assets.class", "..%2Froutes%2Fopenapi.yaml", "uplot/..%2F..%2Fa.js")) {
            assertThat(forger.get(served.url() + "/console/files/" + file).status())
                    .isEqualTo(404);
        }

        button("Sign out").click();
        assertThat(field("Token")).isVisible();
        assertThat(page.context().cookies()).isEmpty();
    }

    @Test
    void aNewcomersSessionShowsWhatItsTokenAllowsAndEndsWithIt() {
        page.navigate(served.url());
        page.getByText("Make an account").click();
        field("Name").fill("ann");
        button("Make account").click();
        button("Done").click();
        Locator pages = role(AriaRole.NAVIGATION, "Pages").getByRole(AriaRole.LINK);
        assertThat(pages).hasText(new String[] {"Subscribe", "Notifications", "Subscriptions", "Delivery", "Schema"});

        served.call("PUT /v1/subscribers/ann", "{`managed`:true}").is(200);
        page.reload();
        assertThat(pages).hasText(new String[] {"Notifications"});
        assertThat(page.getByText("Nothing yet")).isVisible();

        String token = served.call("POST /v1/subscribers/ann/token").text("token");
        assertThat(page.getByRole(AriaRole.ALERT)).containsText("Your session has ended");
        signIn(token);
        assertThat(page.url()).doesNotContain(token);
    }

    private void showsAsText(Locator part) {
        assertThat(part).containsText(HOSTILE);
        assertThat(part.locator("img, b")).hasCount(0);
        assertThat(page.evaluate("document.documentElement.scrollWidth - innerWidth"))
                .as("how far %s is wider than the screen", page.title())
                .isEqualTo(0);
    }

    private static RequestOptions message() {
        return RequestOptions.create().setData("{}");
    }
}
