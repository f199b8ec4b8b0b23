package dev.tamis.engine.schema;

import dev.tamis.engine.condition.Path;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.filter.FilterLanguage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Merges the declarations of one document, in any order, into those of a schema. */
final class SchemaReader {
    private static final int MAX_NODES = 100_000;
    private static final int MAX_PATH = 1_000;

    private final FilterLanguage filters = new FilterLanguage(ConditionLimits.DEFAULT);
    private final Map<String, Domain> domains;
    private final Map<Path, Attribute> attributes;
    private final Map<String, DeclaredTopic> topics;

    SchemaReader(Schema base) {
        domains = new LinkedHashMap<>(base.domains);
        attributes = new LinkedHashMap<>(base.attributes);
        topics = new LinkedHashMap<>(base.topics);
    }

    Schema read(Declaration root) {
        if (!root.tag().equals("schema")) {
            throw root.fault("the root element must be <schema>, not <" + root.tag() + ">");
        }
        List<Declaration> declarations = root.taking().holding("domain", "attribute", "topic");
        declare(declarations, "domain", this::domain);
        declare(declarations, "attribute", this::attribute);
        declare(declarations, "topic", this::topic);
        return new Schema(domains, attributes, topics);
    }

    /** The reader returns what identifies the declaration. */
    private static void declare(List<Declaration> declarations, String tag, Function<Declaration, Object> reader) {
        Set<Object> declared = new HashSet<>();
        for (Declaration element : declarations) {
            if (element.tag().equals(tag) && !declared.add(reader.apply(element))) {
                throw element.fault(tag + " " + Quotes.of(element.get("name")) + " is declared twice");
            }
        }
    }

    private String domain(Declaration element) {
        String name = element.taking("name", "type").get("name");
        if (Domain.Builtin.named(name).isPresent()) {
            throw element.fault("the domain " + Quotes.of(name) + " is built in");
        }
        Domain domain = switch (element.get("type")) {
            case "enumerated" -> enumerated(name, element);
            case "hierarchical" -> hierarchy(name, element);
            default ->
                throw element.fault(
                        "a domain's type is 'enumerated' or 'hierarchical', not " + Quotes.of(element.get("type")));
        };
        if (element.isEmpty()) {
            throw element.fault("the domain " + Quotes.of(name) + " is empty");
        }
        domains.put(name, domain);
        return name;
    }

    private static Domain enumerated(String name, Declaration element) {
        Set<String> values = new LinkedHashSet<>();
        element.holding("value").forEach(value -> values.add(value.taking().content()));
        return new Domain.Enumerated(name, values);
    }

    /** A tree that is declared again as it was stays the same object, so no subscription has to be resolved anew. */
    private Domain hierarchy(String name, Declaration element) {
        List<Hierarchy.Node> roots = nodes(element, "", new HashSet<>());
        return domains.get(name) instanceof Hierarchy earlier && earlier.roots().equals(roots)
                ? earlier
                : new Hierarchy(name, roots);
    }

    private static List<Hierarchy.Node> nodes(Declaration parent, String above, Set<String> paths) {
        List<Hierarchy.Node> nodes = new ArrayList<>();
        for (Declaration element : parent.holding("node")) {
            String name = element.taking("name").get("name");
            String path = above + Hierarchy.key(name);
            if (!paths.add(path)) {
                throw element.fault("two nodes have the path " + Quotes.of(path));
            } else if (paths.size() > MAX_NODES || path.length() > MAX_PATH) {
                throw element.fault("a domain has at most %d nodes, with paths of at most %d characters"
                        .formatted(MAX_NODES, MAX_PATH));
            }
            nodes.add(new Hierarchy.Node(name, nodes(element, path + "/", paths)));
        }
        return List.copyOf(nodes);
    }

    private Path attribute(Declaration element) {
        element.taking("name", "domain", "multiple").holding();
        Path path = path(element, "name");
        String domain = element.get("domain");
        if (!domains.containsKey(domain) && Domain.Builtin.named(domain).isEmpty()) {
            List<String> known = new ArrayList<>(List.of("string", "numeric", "boolean", "time"));
            known.addAll(domains.keySet());
            throw element.fault("there is no domain " + Quotes.of(domain) + "; there are " + Quotes.some(known));
        }
        String multiple = element.get("multiple", "false");
        if (!multiple.equals("true") && !multiple.equals("false")) {
            throw element.fault("'multiple' is 'true' or 'false', not " + Quotes.of(multiple));
        }
        attributes.put(path, new Attribute(element.get("name"), path, domain, multiple.equals("true")));
        return path;
    }

    private String topic(Declaration element) {
        String name = element.taking("name").get("name");
        Map<Path, DeclaredTopic.Member> members = new LinkedHashMap<>();
        for (Declaration member : element.holding("mandatory", "optional")) {
            member.taking("attribute").holding();
            Path path = path(member, "attribute");
            String quoted = Quotes.of(member.get("attribute"));
            if (!attributes.containsKey(path)) {
                throw member.fault("there is no attribute " + quoted + "; declare it with <attribute>");
            } else if (members.put(
                            path, new DeclaredTopic.Member(path, member.tag().equals("mandatory")))
                    != null) {
                throw member.fault("topic " + Quotes.of(name) + " lists " + quoted + " twice");
            }
        }
        topics.put(name, new DeclaredTopic(name, List.copyOf(members.values())));
        return name;
    }

    private Path path(Declaration element, String key) {
        String name = element.get(key);
        try {
            Path path = filters.path(name);
            if (path.steps().isEmpty()) {
                throw element.fault("an attribute is a part of a message, so it cannot be 'this'");
            } else if (path.hasWildcards() || path.firstJsonStep() >= 0) {
                throw element.fault("an attribute is one part of a message, so its name cannot have * or json()");
            }
            return path;
        } catch (InvalidCondition e) {
            throw element.fault("an attribute's name is a filter path, and %s is none: %s (odd names go in backticks)"
                    .formatted(Quotes.of(name), e.reason()));
        }
    }
}
