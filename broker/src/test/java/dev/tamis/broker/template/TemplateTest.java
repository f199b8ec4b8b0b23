package dev.tamis.broker.template;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.json.Requests;
import dev.tamis.broker.json.Verbatim;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplateTest {
    private static final String NOTIFICATION = """
            {"cursor":"7","subscriptions":["paid"],"headers":{"Source":"shop"},"contentType":"application/json",
             "body":{"who":"O\\"Neil {{body.sum}}","sum":12.50,"ok":true,"none":null,"to":{"city":"Bern"},"a}}b":1,
                     "lines":[{"sku":"a"}],"grid":[[1,2],[null]],"inner":"{\\"n\\":5}","half":"\\ud83d"}}""";

    record Request(Verbatim template) {}

    @ParameterizedTest
    @CsvSource(delimiterString = " -> ", quoteCharacter = '§', textBlock = """
            {"text": "Paid: {{body.who}}", "sum": "{{ body.sum }}"} -> {"text":"Paid: O\\"Neil {{body.sum}}","sum":12.50}
            "{{body.to}}" -> {"city":"Bern"}
            [1.0, [], {}, ["{{body.ok}}", null], "{{subscriptions}}"] -> [1.0,[],{},[true,null],["paid"]]
            ["{{body.none}}", "{{body.missing}}", "<{{body.none}}{{body.missing}}>"] -> [null,null,"<>"]
            "{{cursor}}{{body.sum}} to {{body.to}}" -> "712.50 to {\\"city\\":\\"Bern\\"}"
            ["{{body.lines.sku}}", "{{body.lines[0].sku}}", "{{body.to.*}}"] -> [["a"],"a",["Bern"]]
            ["{{body.grid}}", "{{body.grid[0]}}", "{{body.grid[0][1]}}"] -> [[[1,2],[null]],[1,2],2]
            ["{{header('SOURCE')}}", "{{json(body.inner).n}}", "{{body.`a}}b`}}"] -> ["shop",5,1]
            {"{{cursor}}": "{{'{{'}}cursor}}"} -> {"{{cursor}}":"{{cursor}}"}
            ["{{body.half}}", "\\ud83d"] -> ["\\ud83d","\\ud83d"]
            """)
    void fills(String template, String body) {
        assertThat(fill(parse(template), NOTIFICATION)).isEqualTo(body);
        assertThat(fill(Template.of(parse(template).json()), NOTIFICATION)).isEqualTo(body);
    }

    @Test
    void goesOnIntoXml() {
        String notification = """
                {"contentType":"application/xml","body":"<o id='é'><sum> 80 </sum><i>a</i><i>b</i></o>"}""";
        assertThat(fill(parse("[\"{{body.@id}}\",\"{{body.sum}}\",\"{{body.i}}\",\"{{body.i[1]}}\"]"), notification))
                .isEqualTo("[\"é\",\"80\",[\"a\",\"b\"],\"b\"]");
    }

    @Test
    void placesAFaultInTheRequest() {
        assertThatThrownBy(() -> parse("{\"a\":\"x {{body.}}\"}"))
                .hasMessageStartingWith("line 1, column 18: in the template, at character 10 of this string: expected");
        assertThatThrownBy(() -> parse("[\n  \"{{body\"]"))
                .hasMessageStartingWith("line 2, column 3: in the template, at character 1 of this string: this {{");
        assertThatThrownBy(() -> parse("\"{{body.a + 1}}\"")).isInstanceOf(Refusal.class);
        assertThatThrownBy(() -> parse("\"{{}}\"")).isInstanceOf(Refusal.class);
    }

    @Test
    void hasLimits() {
        assertThatThrownBy(() -> parse('"' + "x".repeat(40_000) + '"')).hasMessageContaining("32,768 characters");
        assertThatThrownBy(() -> parse('"' + "{{a}}".repeat(257) + '"')).hasMessageContaining("256 placeholders");
        assertThatThrownBy(() -> fill(parse('"' + "{{this}}".repeat(256) + '"'), NOTIFICATION))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("the template makes more than");
    }

    private static Template parse(String template) {
        return Template.parse(Requests.read(("{\"template\":" + template + "}").getBytes(UTF_8), Request.class)
                .template());
    }

    private static String fill(Template template, String notification) {
        return new String(template.fill(notification.getBytes(UTF_8)), UTF_8);
    }
}
