package dev.tamis.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecuredTest {
    private static final Map<String, String> KEY = Map.of("X-Key", "hush");

    @ParameterizedTest
    @CsvSource({"ann:p%40ss%C3%A9, ann:p@ssé", "ann@a.test:100%+, ann@a.test:100%+", "token, token:"})
    void makesAHeaderOfAUser(String user, String pair) {
        Secured secured = Secured.of("it", "https://" + user + "@a.test/x?to=b@c", null, null);

        assertThat(secured.url()).isEqualTo("https://a.test/x?to=b@c");
        assertThat(secured.headers().get("authorization"))
                .isEqualTo("Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)));
    }

    @ParameterizedTest
    @CsvSource({
        "http://a.test/1, HTTP://A.test:80/2, true",
        "http://a.test/, https://a.test/, true",
        "https://a.test/, http://a.test/, false",
        "https://a.test/, https://a.test:8443/, false",
        "https://a.test/, https://b.a.test/, false"
    })
    void keepsHeadersForTheSameServerAlone(String first, String second, boolean kept) {
        Secured before = Secured.of("it", first, KEY, null);

        assertThat(Secured.of("it", second, null, before).headers()).isEqualTo(kept ? KEY : Map.of());
        assertThat(Secured.of("it", second, Map.of(), before).headers()).isEmpty();
    }

    @Test
    void refusesWhatNoRequestCanCarry() {
        refuses(Map.of("X-Key", "hush\r\nHost: b"), "printable ASCII");
        refuses(Map.of("X-Key: hush", ""), "a header's name");
        refuses(Map.of("content-LENGTH", "0"), "the broker's to set");
        refuses(Map.of("a", "hush", "A", "hush"), "twice");
        refuses(Map.of("authorization", "hush"), "has a user");
        refuses(Map.of("a", "hush".repeat(3_000)), "8,192 characters");
    }

    private static void refuses(Map<String, String> headers, String cause) {
        assertThatThrownBy(() -> Secured.of("it", "https://ann:hush@a.test/", headers, null))
                .hasMessageContaining(cause)
                .hasMessageNotContaining("hush");
    }
}
