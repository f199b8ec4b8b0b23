package dev.tamis.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ExplainTest extends ServedTest {
    private static final String ROUTE = "POST /v1/explain";

    @Test
    void explainsAGivenSubscriptionAgainstAGivenMessage() {
        Served.Answer json = served.call(
                        ROUTE,
                        "{`subscription`:{`filter`:`price < 20 AND header('a') = 'é'`,`topics`:[`t`]},"
                                + "`message`:{`price`:12.50},`topics`:[`t`],`headers`:{`A`:`é`}}")
                .is(200);
        assertThat(json.text("matches")).isEqualTo("true");
        assertThat(json.json().at("/tests/1/parts/0/values/0/value").asText()).isEqualTo("12.50");

        Served.Answer xml = served.call(ROUTE, "{`subscription`:{`xpath`:`/a`},`message`:`<a xmlns='urn:x'/>`}")
                .is(200);
        assertThat(xml.json().at("/causes/0/kind").asText()).isEqualTo("namespace");
    }

    @Test
    void aSubscriberExplainsOnlyItsOwnSubscriptions() {
        String ann = served.call("PUT /v1/subscribers/ann", "{}").text("token");
        served.subscribe("ann", "cheap", "price < 20");
        served.subscribe("bob", "dear", "price > 20");
        String message = "`messageId`:`" + served.publish("{`price`:12}").text("id") + "`}";

        assertThat(served.callAs(ann, ROUTE, "{`subscription`:`cheap`," + message)
                        .is(200)
                        .text("matches"))
                .isEqualTo("true");
        assertThat(served.call(ROUTE, "{`subscriber`:`bob`,`subscription`:`dear`," + message)
                        .is(200)
                        .text("matches"))
                .isEqualTo("false");
        served.callAs(ann, ROUTE, "{`subscription`:`dear`," + message).refuses(404, "no subscription 'dear'");
        served.callAs(ann, ROUTE, "{`subscriber`:`bob`,`subscription`:`dear`," + message)
                .is(403);
        served.callAs(ann, ROUTE, "{`subscription`:{`subscriber`:`bob`,`filter`:`TRUE`}," + message)
                .is(403);
        served.callAs(null, ROUTE, "{`subscription`:`cheap`," + message).is(401);

        served.call("PUT /v1/subscribers/ann", "{`managed`:true}").is(200);
        served.callAs(ann, ROUTE, "{`subscription`:`cheap`," + message).refuses(403, "managed");
        served.callAs(ann, ROUTE, "{`subscription`:{`filter`:`TRUE`}," + message)
                .refuses(403, "managed");
    }

    @Test
    void aMessageOutsideTheScopeLooksLikeOneThatWasNeverPublished() {
        String ann =
                served.call("PUT /v1/subscribers/ann", "{`scope`:`tenant = 7`}").text("token");
        String own = served.publish("<m><tenant>7</tenant></m>").text("id");
        String other = served.publish("<m><tenant>8</tenant><s>secret</s></m>").text("id");

        served.callAs(ann, ROUTE, "{`subscription`:{`filter`:`TRUE`},`messageId`:`" + own + "`}")
                .is(200);
        for (String condition : List.of("`filter`:`s = 'x'`", "`xpath`:`xs:integer(//s)`", "`filter`:`s =`")) {
            String request = "{`subscription`:{" + condition + "},`messageId`:`";
            int status = condition.endsWith("=`") ? 400 : 404;
            String missing =
                    served.callAs(ann, ROUTE, request + "999`}").is(status).body();
            assertThat(served.callAs(ann, ROUTE, request + other + "`}")
                            .is(status)
                            .body())
                    .isEqualTo(missing.replace("999", other));
        }
        served.callAs(ann, ROUTE, "{`subscription`:{`filter`:`TRUE`},`message`:{`tenant`:8}}")
                .refuses(404, "outside the scope");
    }

    @Test
    void refusesBadRequestsWithTheirCause() {
        served.call(ROUTE, "").refuses(400, "expected a JSON object");
        served.call(ROUTE, "{`filter`:`TRUE`}").refuses(400, "unknown key 'filter'");
        served.call(ROUTE, "{`message`:{}}").refuses(400, "'subscription' is missing");
        served.call(ROUTE, "{`subscription`:{`filter`:`TRUE`}}").refuses(400, "one of 'message' and 'messageId'");
        served.call(ROUTE, "{`subscription`:{`filter`:`a =`},`message`:{}}").refuses(400, "column 4");
        served.call(ROUTE, "{`subscription`:{`filtre`:`a`},`message`:{}}").refuses(400, "unknown key 'filtre'");
        served.call(ROUTE, "{`subscription`:{`filter`:`a`},`message`:`<a>`}").refuses(400, "in the message, line 1");
        served.call(ROUTE, "{`subscription`:{`filter`:`a`},`message`:{`a`:").refuses(400, "line 1");
    }
}
