package dev.tamis.broker.template;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.json.Json;
import dev.tamis.broker.template.Template.Fixed;
import dev.tamis.broker.template.Template.Inline;
import dev.tamis.broker.template.Template.Part;
import dev.tamis.broker.template.Template.Whole;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.filter.FilterLanguage;
import dev.tamis.engine.read.MalformedInput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Cuts one template, which is valid JSON, into fixed text and placeholders. */
final class TemplateParser {
    private static final FilterLanguage FILTERS = new FilterLanguage(ConditionLimits.DEFAULT);
    private static final String OPEN = "{{";
    private static final String CLOSE = "}}";
    private static final String LITERAL_OPEN = "{{'{{'}}";
    private static final int MOST_PLACEHOLDERS = 256;

    private final int firstLine;
    private final int firstColumn;
    private final StringBuilder whole = new StringBuilder();
    private final StringBuilder fixed = new StringBuilder();
    private final List<Part> parts = new ArrayList<>();
    private int placeholders;

    /** Takes the place at which the template starts in its request. */
    TemplateParser(int firstLine, int firstColumn) {
        this.firstLine = firstLine;
        this.firstColumn = firstColumn;
    }

    Template parse(String source) {
        try (JsonParser json = Json.FACTORY.createParser(source)) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                copy(followsAnItem(json, token) ? "," : "");
                switch (token) {
                    case FIELD_NAME -> copy('"' + Template.escaped(json.getText()) + "\":");
                    case VALUE_STRING -> string(json.getText(), json.currentTokenLocation());
                    default -> copy(json.getText());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        parts.add(new Fixed(fixed.toString()));
        return new Template(new String(Template.utf8(whole), StandardCharsets.UTF_8), parts);
    }

    private static boolean followsAnItem(JsonParser json, JsonToken token) {
        JsonStreamContext around =
                token.isStructStart() ? json.getParsingContext().getParent() : json.getParsingContext();
        return !token.isStructEnd()
                && (token == JsonToken.FIELD_NAME || around.inArray())
                && around.getCurrentIndex() > 0;
    }

    private void copy(String json) {
        whole.append(json);
        fixed.append(json);
    }

    private void string(String text, JsonLocation place) {
        whole.append('"').append(Template.escaped(text)).append('"');
        if (text.startsWith(OPEN) && !text.startsWith(LITERAL_OPEN) && end(text, 0, place) == text.length()) {
            add(new Whole(path(text, 0, text.length(), place)));
            return;
        }
        fixed.append('"');
        int done = 0;
        for (int start = text.indexOf(OPEN); start >= 0; start = text.indexOf(OPEN, done)) {
            fixed.append(Template.escaped(text.substring(done, start)));
            done = end(text, start, place);
            if (text.startsWith(LITERAL_OPEN, start)) {
                fixed.append(OPEN);
            } else {
                add(new Inline(path(text, start, done, place)));
            }
        }
        fixed.append(Template.escaped(text.substring(done))).append('"');
    }

    private void add(Part placeholder) {
        parts.add(new Fixed(fixed.toString()));
        fixed.setLength(0);
        parts.add(placeholder);
    }

    /** Returns where the placeholder ends. Braces within a path's quotes or backticks do not end it. */
    private int end(String text, int start, JsonLocation place) {
        char quote = 0;
        for (int i = start; i < text.length(); i++) {
            char next = text.charAt(i);
            if (quote == 0 && text.startsWith(CLOSE, i)) {
                return i + CLOSE.length();
            } else if (next == quote) {
                quote = 0;
            } else if (quote == 0 && (next == '`' || next == '\'')) {
                quote = next;
            }
        }
        throw refusal(place, text, start, "this {{ has no }}; write " + LITERAL_OPEN + " for the braces themselves");
    }

    private Path path(String text, int start, int end, JsonLocation place) {
        if (++placeholders > MOST_PLACEHOLDERS) {
            throw refusal(place, text, start, "a template has at most " + MOST_PLACEHOLDERS + " placeholders");
        }
        int from = start + OPEN.length();
        try {
            return FILTERS.path(text.substring(from, end - CLOSE.length()));
        } catch (InvalidCondition fault) {
            throw refusal(place, text, text.offsetByCodePoints(from, fault.column() - 1), fault.reason());
        }
    }

    private Refusal refusal(JsonLocation string, String text, int offset, String reason) {
        int column = string.getColumnNr() + (string.getLineNr() == 1 ? firstColumn - 1 : 0);
        return Refusal.of(new MalformedInput(
                firstLine + string.getLineNr() - 1L,
                column,
                "in the template, at character %d of this string: %s"
                        .formatted(text.codePointCount(0, offset) + 1, reason),
                false));
    }
}
