package dev.tamis.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.broker.account.Quotas;
import dev.tamis.broker.account.Tenancy;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportTest extends ServedTest {
    private static final String IMPORT = "POST /v1/subscriptions";

    @Test
    void anImportGivesNoTenantMoreThanItHad(@TempDir Path elsewhere) {
        String export;
        try (Served old = new Served(elsewhere, new Tenancy(true, Quotas.NONE))) {
            String token = old.call("PUT /v1/subscribers/ann", "{`scope`:`t = 1`,`quotas`:{`subscriptions`:1}}")
                    .text("token");
            old.callAs(token, "PUT /v1/subscribers/ann/subscriptions/own", "{`filter`:`TRUE`}")
                    .is(201);
            old.subscribe("ann", "given", "TRUE");
            old.call("PUT /v1/subscribers/bob", "{`managed`:true}").is(201);
            old.subscribe("bob", "all", "TRUE");
            export = old.call("GET /v1/subscriptions").body();
            old.call(IMPORT, export).is(200);
            assertThat(old.call("GET /v1/subscribers/bob").json().get("scope").isNull())
                    .isTrue();
        }
        served.subscribe("ann", "earlier", "TRUE");
        served.subscribe("ann", "given", "FALSE");
        assertThat(served.call(IMPORT, export).text("count")).isEqualTo("3");

        assertThat(served.publish("{`t`:2}").text("matches")).isEqualTo("0");
        assertThat(served.publish("{`t`:1}").text("matches")).isEqualTo("3");
        assertThat(served.call("GET /v1/subscribers/bob").text("managed")).isEqualTo("true");
        String token = served.call("POST /v1/subscribers/ann/token").text("token");
        served.callAs(token, "PUT /v1/subscribers/ann/subscriptions/more", "{`filter`:`a = 1`}")
                .refuses(409, "quota 'subscriptions' of 1");
        assertThat(served.call("GET /v1/subscriptions").body().lines())
                .containsAll(export.lines().toList());
    }

    @Test
    void anImportUndoesNoConfinement() {
        served.call("PUT /v1/subscribers/ann", "{`scope`:`t = 1`,`managed`:true}")
                .is(201);
        served.call(IMPORT, "{`id`:`a`,`subscriber`:`ann`,`filter`:`TRUE`}").is(200);
        served.call(IMPORT, line("ann", "b", "{`scope`:`TRUE`}")).refuses(409, "has the scope \"t = 1\"");
        served.call(IMPORT, line("ann", "b", "{`managed`:false}")).is(200);
        served.call(IMPORT, line("bob", "a", "{`scope`:`t =`}"))
                .refuses(400, "line 1, column 1: subscription 'bob/a': scope");
        served.call(IMPORT, line("bob", "a", "{`quotas`:`cakes=1`}")).refuses(400, "no quota 'cakes'");
        served.call(IMPORT, line("bob", "a", "{`skope`:`TRUE`}")).refuses(400, "'confinement' must be");
        served.call("PUT /v1/subscribers/bob/subscriptions/a", line("bob", "a", "{`scope`:`t = 1`}"))
                .refuses(400, "only an import");

        assertThat(served.publish("{`t`:2}").text("matches")).isEqualTo("0");
        assertThat(served.call("GET /v1/subscribers/ann").text("managed")).isEqualTo("true");
    }

    @Test
    void anExportImportsWhatANewConditionCouldNotSay() {
        String stored = "{`id`:`a`,`subscriber`:`ann`,`filter`:`inside(lat, lon, 5)`}";
        served.call(IMPORT, stored.replace(",`", ", `")).refuses(400, "area");
        served.call(IMPORT, stored).is(200);
    }

    @Test
    void pagesThatALongScopeCutsShortLoseNoLine() {
        served.call("PUT /v1/subscribers/ann", "{`scope`:`t = '" + "x".repeat(20_000) + "'`}")
                .is(201);
        served.call(
                        IMPORT,
                        IntStream.range(0, 250)
                                .mapToObj(n -> line("ann", "s" + n, "null"))
                                .collect(Collectors.joining("\n")))
                .is(200);
        assertThat(served.call("GET /v1/subscriptions")
                        .body()
                        .lines()
                        .map(line -> Served.parse(line).get("id")))
                .hasSize(250)
                .doesNotHaveDuplicates();
    }

    private static String line(String subscriber, String id, String confinement) {
        return "{`id`:`%s`,`subscriber`:`%s`,`filter`:`TRUE`,`confinement`:%s}".formatted(id, subscriber, confinement);
    }
}
