package dev.tamis.engine.explain;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** Writes an explanation as JSON, the same for the command and the route. */
public final class ExplanationJson {
    private ExplanationJson() {}

    /** Writes the members into an object that the caller has opened. */
    public static void writeMembers(JsonGenerator json, FullExplanation explanation) throws IOException {
        json.writeBooleanField("matches", explanation.matches());
        writeFindings(json, "tests", explanation.tests());
        json.writeArrayFieldStart("causes");
        for (Cause cause : explanation.causes()) {
            json.writeStartObject();
            json.writeStringField("kind", key(cause.kind()));
            json.writeStringField("detail", cause.detail());
            json.writeEndObject();
        }
        json.writeEndArray();
        Execution execution = explanation.execution();
        json.writeStringField("evaluator", key(execution.evaluator()));
        if (!execution.prefilter().isEmpty()) {
            json.writeStringField("prefilter", execution.prefilter());
        }
        json.writeBooleanField("indexed", execution.indexed());
        writeStrings(json, "indexedOn", execution.anchors());
    }

    private static void writeFindings(JsonGenerator json, String name, List<Finding> findings) throws IOException {
        json.writeArrayFieldStart(name);
        for (Finding finding : findings) {
            json.writeStartObject();
            json.writeStringField("test", finding.test());
            json.writeStringField("verdict", key(finding.verdict()));
            if (!finding.saw().isEmpty()) {
                writeValues(json, finding.saw());
            }
            if (finding.unshown() > 0) {
                json.writeNumberField("moreValues", finding.unshown());
            }
            writeStrings(json, "notes", finding.notes());
            if (!finding.parts().isEmpty()) {
                writeFindings(json, "parts", finding.parts());
            }
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void writeValues(JsonGenerator json, List<Seen> values) throws IOException {
        json.writeArrayFieldStart("values");
        for (Seen seen : values) {
            json.writeStartObject();
            json.writeStringField("at", seen.at());
            json.writeStringField("type", key(seen.type()));
            json.writeStringField("value", seen.value());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void writeStrings(JsonGenerator json, String name, List<String> strings) throws IOException {
        if (!strings.isEmpty()) {
            json.writeFieldName(name);
            json.writeArray(strings.toArray(String[]::new), 0, strings.size());
        }
    }

    private static String key(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
