package dev.tamis.engine.schema;

import java.util.stream.Stream;

/** Writes a schema as the document that gives it back. */
final class SchemaWriter {
    private final Schema schema;
    private final StringBuilder xml = new StringBuilder();

    SchemaWriter(Schema schema) {
        this.schema = schema;
    }

    String write() {
        line(0, "<schema>");
        schema.domains.values().forEach(this::domain);
        for (Attribute attribute : schema.attributes.values()) {
            String multiple = attribute.multiple() ? " multiple=\"true\"" : "";
            line(1, "<attribute name=\"%s\" domain=\"%s\"" + multiple + "/>", attribute.name(), attribute.domain());
        }
        for (DeclaredTopic topic : schema.topics.values()) {
            line(1, "<topic name=\"%s\">", topic.name());
            for (DeclaredTopic.Member member : topic.members()) {
                String tag = member.mandatory() ? "mandatory" : "optional";
                line(
                        2,
                        "<%s attribute=\"%s\"/>",
                        tag,
                        schema.attributeOf(member).name());
            }
            line(1, "</topic>");
        }
        line(0, "</schema>");
        return xml.toString();
    }

    private void domain(Domain domain) {
        if (domain instanceof Hierarchy tree) {
            line(1, "<domain name=\"%s\" type=\"hierarchical\">", tree.name());
            tree.roots().forEach(root -> node(2, root));
        } else if (domain instanceof Domain.Enumerated list) {
            line(1, "<domain name=\"%s\" type=\"enumerated\">", list.name());
            list.values().forEach(value -> line(2, "<value>%s</value>", value));
        }
        line(1, "</domain>");
    }

    private void node(int depth, Hierarchy.Node node) {
        if (node.children().isEmpty()) {
            line(depth, "<node name=\"%s\"/>", node.name());
        } else {
            line(depth, "<node name=\"%s\">", node.name());
            node.children().forEach(child -> node(depth + 1, child));
            line(depth, "</node>");
        }
    }

    @SuppressWarnings("AnnotateFormatMethod") // The texts are escaped on the way.
    private void line(int depth, String template, String... texts) {
        Object[] escaped = Stream.of(texts).map(SchemaWriter::escape).toArray();
        xml.append("  ".repeat(depth)).append(template.formatted(escaped)).append('\n');
    }

    /** The reader lets in no control characters. */
    private static String escape(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }
}
