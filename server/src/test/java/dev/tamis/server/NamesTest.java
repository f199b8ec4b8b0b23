package dev.tamis.server;

import dev.tamis.broker.account.Tenancy;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NamesTest {
    @Test
    void nobodyMakesABlankNameAndNoVisitorTheAdministrators(@TempDir Path folder) {
        try (Served served = new Served(folder, Tenancy.DEFAULT, 10)) {
            served.callAs(null, "PUT /v1/subscribers/default", "").refuses(401, "the administrator's");
            for (String name : List.of(" ", " ann", "default ", "ann\u00A0", "\u3000", "default\u200B")) {
                String escaped = URLEncoder.encode(name, StandardCharsets.UTF_8).replace("+", "%20");
                served.callAs(null, "PUT /v1/subscribers/" + escaped, "").refuses(400, "blank");
                served.callAs(null, "PUT /v1/publishers/" + escaped, "").refuses(400, "blank");
                served.call("PUT /v1/subscribers/" + escaped + "/subscriptions/a", "{`filter`:`TRUE`}")
                        .refuses(400, "blank");
                served.call("PUT /v1/feeds/" + escaped, "{`url`:`https://a.test/`}")
                        .refuses(400, "blank");
                served.call("POST /v1/subscriptions", "{`id`:`a`,`subscriber`:`" + name + "`,`filter`:`TRUE`}")
                        .refuses(400, "blank");
            }
            served.callAs(null, "PUT /v1/subscribers/ann%20lee", "").is(201);
            served.call("PUT /v1/subscribers/default", "").is(201);
        }
    }
}
