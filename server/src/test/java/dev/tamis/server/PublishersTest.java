package dev.tamis.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.broker.account.Tenancy;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PublishersTest extends ServedTest {
    private static final String PATTERN = "/v1/publishers/shop/patterns/p";

    private String publisher(String name, String body) {
        return served.call("PUT /v1/publishers/" + name, body).is(201).text("token");
    }

    @Test
    void aTokenOpensOnlyPublishingAndItsOwnPatterns() {
        String shop = publisher("shop", "");
        publisher("rival", "{}");
        String namesake = served.call("PUT /v1/subscribers/shop").text("token");
        for (String route : List.of(
                "PUT /v1/publishers/shop",
                "DELETE /v1/publishers/shop",
                "PUT /v1/publishers/rival/patterns/p",
                "GET /v1/publishers/rival",
                "POST /v1/publishers/rival/token",
                "GET /v1/subscribers/shop/notifications",
                "PUT /v1/subscribers/new",
                "GET /v1/messages/1",
                "POST /v1/schema")) {
            served.callAs(shop, route, "").is(403);
        }
        served.callAs(namesake, "PUT " + PATTERN, "{}").is(403);
        served.callAs(shop, "GET /v1/publishers/shop", "").is(200);

        String next = served.callAs(shop, "POST /v1/publishers/shop/token", "")
                .is(200)
                .text("token");
        served.callAs(shop, "POST /v1/messages", "{}").is(401);
        served.callAs(next, "POST /v1/messages", "{}").is(201);
        served.call("DELETE /v1/publishers/shop").is(204);
        served.callAs(next, "POST /v1/messages", "{}").is(401);
    }

    @Test
    void aPatternAddsTopicsFillsMissingKeysAndRequires() {
        String shop = publisher("shop", "{`headers`:{`Source`:`shop`}}");
        served.subscribe("ann", "all", "TRUE");
        served.callAs(shop, "PUT " + PATTERN, """
                {`topics`:[`Sale`], `require`:`cost < 10 AND header('source') = 'shop'`,
                 `defaults`:{`cost`:1.50,`to`:{`land`:`Côte \\`d\\``,`zip`:1},`note`:`none`}}""").is(201);
        served.close();
        served = new Served(folder);

        String route = "POST /v1/messages?pattern=p&topic=Extra";
        served.callAs(shop, route, "{}\n{`cost`:12}").refuses(422, "but cost is 12");
        served.callAs(shop, route, "{`cost`:").is(400);
        served.callAs(shop, "POST /v1/messages?pattern=q", "{}").refuses(404, "no pattern 'q'");
        served.callAs(shop, route, "[{ }, {`é`:1e2, `to` : {`zip`:2}, `note`:null}]", "Tamis-Header-SOURCE", "rival")
                .is(201);
        served.callAs(shop, route, "<a><cost>1</cost></a>").refuses(422, "has defaults, which only JSON can take");
        served.callAs(shop, "PUT " + PATTERN + "x", "{`require`:`cost < 10`}").is(201);
        served.call("POST /v1/messages?pattern=shop/px", "<a><cost>1</cost></a>")
                .is(201);

        assertThat(served.call("GET /v1/subscribers/ann/notifications").body().replace('"', '`'))
                .contains("`topics`:[`Extra`,`Sale`],`headers`:{`source`:`shop`}")
                .contains("{`cost`:1.50,`to`:{`land`:`Côte \\`d\\``,`zip`:1},`note`:`none`}")
                .contains("{`é`:1e2,`to`:{`zip`:2,`land`:`Côte \\`d\\``},`note`:null,`cost`:1.50}")
                .contains("`<a><cost>1</cost></a>`")
                .doesNotContain("rival");
    }

    @Test
    void patternsAreCheckedListedAndDeleted() {
        String shop = publisher("shop", "");
        served.call("PUT " + PATTERN, "{`require`:`a <`}").refuses(400, "require: invalid filter");
        served.call("PUT " + PATTERN, "{`require`:`a MATCHES '(a{1000}){1000}'`}")
                .refuses(400, "limit");
        served.call("PUT " + PATTERN, "{`topics`:`Sale`}").refuses(400, "array");
        served.call("PUT " + PATTERN, "{`default`:{}}").refuses(400, "unknown key");
        served.call("PUT /v1/publishers/shop", "{`headers`:{`a`:1}}").refuses(400, "string");
        served.call("PUT " + PATTERN, "{`topics`:[`a`]}").is(201);
        served.call("PUT " + PATTERN, served.call("GET " + PATTERN).is(200).body())
                .is(200);
        assertThat(served.call("GET /v1/publishers/shop/patterns").json().findValuesAsText("id"))
                .containsExactly("p");
        served.call("DELETE " + PATTERN).is(204);
        served.call("GET " + PATTERN).is(404);

        String large = "{`defaults`:{`a`:`" + "x".repeat(60_000) + "`}}";
        for (int i = 0; i < 5; i++) {
            served.callAs(shop, "PUT " + PATTERN + i, large).is(i < 4 ? 201 : 413);
        }
    }

    @Test
    void aManagedPublisherMustUseThePatternsThatItIsGiven() {
        String shop = publisher("shop", "{`managed`:true}");
        served.call("PUT " + PATTERN, "{}").is(201);
        assertThat(served.call("PUT /v1/publishers/shop", "{`headers`:null}")
                        .is(200)
                        .text("managed"))
                .isEqualTo("true");
        served.callAs(shop, "POST /v1/messages", "{}").refuses(403, "pattern");
        served.callAs(shop, "PUT " + PATTERN, "{}").is(403);
        served.callAs(shop, "DELETE " + PATTERN, "").is(403);
        served.callAs(shop, "POST /v1/messages?pattern=p", "{}").is(201);
    }

    @Test
    void anIdempotencyKeyBelongsToItsPublisher() {
        String shop = publisher("shop", "");
        served.call("PUT " + PATTERN, "{}").is(201);
        List<String> ids = new ArrayList<>();
        for (String token : List.of(shop, publisher("rival", ""), Served.ADMIN, shop)) {
            ids.add(served.callAs(token, "POST /v1/messages", "{}", "Idempotency-Key", "k")
                    .is(201)
                    .text("id"));
        }
        served.callAs(shop, "POST /v1/messages?pattern=p", "{}", "Idempotency-Key", "k")
                .is(422);
        served.call("DELETE /v1/publishers/shop").is(204);
        ids.add(served.callAs(publisher("shop", ""), "POST /v1/messages", "{}", "Idempotency-Key", "k")
                .text("id"));
        assertThat(ids).containsExactly("1", "2", "3", "1", "4");
        served.call("GET " + PATTERN).is(404);
    }

    @Test
    void openRegistrationMakesOnlyNewPlainAccountsUpToALimit() {
        served.callAs(null, "PUT /v1/subscribers/ann", "").is(401);
        served.callAs(null, "PUT /v1/publishers/shop", "").is(401);
        served.close();
        served = new Served(folder, Tenancy.DEFAULT, 2);
        served.call("PUT /v1/subscribers/staff").is(201);

        served.callAs(null, "PUT /v1/subscribers/staff", "").refuses(401, "taken");
        served.callAs(null, "GET /v1/subscribers/staff", "").is(401);
        served.callAs(null, "PUT /v1/subscribers/ann", "{`scope`:`TRUE`}").is(403);
        served.callAs(null, "PUT /v1/publishers/shop", "{`headers`:{`tenant`:`7`}}")
                .is(403);
        String ann = served.callAs(null, "PUT /v1/subscribers/ann", "").is(201).text("token");
        String shop = served.callAs(null, "PUT /v1/publishers/shop", "").is(201).text("token");
        served.callAs(null, "PUT /v1/publishers/shop", "").is(401);
        served.callAs(ann, "PUT /v1/subscribers/ann/subscriptions/all", "{`filter`:`TRUE`}")
                .is(201);
        assertThat(served.callAs(shop, "POST /v1/messages", "{}").text("matches"))
                .isEqualTo("1");

        served.close();
        served = new Served(folder, Tenancy.DEFAULT, 2);
        served.callAs(null, "PUT /v1/subscribers/bob", "").refuses(429, "limit of 2");
        served.callAs(ann, "DELETE /v1/subscribers/ann", "").is(204);
        served.callAs(null, "PUT /v1/subscribers/bob", "").is(201);
    }
}
