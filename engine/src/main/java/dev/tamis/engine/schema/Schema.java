package dev.tamis.engine.schema;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.language.Standing;
import dev.tamis.engine.language.filter.Clause;
import dev.tamis.engine.language.filter.FilterLanguage;
import dev.tamis.engine.language.pattern.PatternLanguage;
import dev.tamis.engine.language.pattern.PatternLanguage.Alternative;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.Payload;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Domains, attributes and topics. A schema never changes; merging a document into it gives another. */
public final class Schema {
    /** The limit on a document, and on a whole schema as it is written. */
    public static final int MAX_BYTES = 16 << 20;

    /** Asks nothing of any message or filter. */
    public static final Schema EMPTY = new Schema(Map.of(), Map.of(), Map.of());

    // In the order in which they were first declared.
    final Map<String, Domain> domains;
    final Map<Path, Attribute> attributes;
    final Map<String, DeclaredTopic> topics;

    /** The names of all the steps in all the attributes. */
    final Set<String> stepNames = new HashSet<>();

    private final Map<Path, Hierarchy> hierarchies = new HashMap<>();

    Schema(Map<String, Domain> domains, Map<Path, Attribute> attributes, Map<String, DeclaredTopic> topics) {
        this.domains = domains;
        this.attributes = attributes;
        this.topics = topics;
        for (Attribute attribute : attributes.values()) {
            attribute.path().steps().forEach(step -> stepNames.add(Objects.requireNonNull(step.name())));
            if (domainOf(attribute) instanceof Hierarchy hierarchy) {
                hierarchies.put(attribute.path(), hierarchy);
            }
        }
    }

    /**
     * Returns this schema with a document's declarations, each in place of any earlier one of its name.
     *
     * @throws MalformedInput if the document is unreadable, or refers to what neither declares
     */
    public Schema merge(Payload document) {
        Schema merged = new SchemaReader(this).read(Declaration.read(document));
        if (merged.document().getBytes(StandardCharsets.UTF_8).length > MAX_BYTES) {
            throw new MalformedInput(
                    1, 1, "the schema would be larger than the limit of " + MAX_BYTES + " bytes", true);
        }
        return merged;
    }

    /** Returns the XML document that declares all of it. */
    public String document() {
        return new SchemaWriter(this).write();
    }

    /** Compiles a filter, with its kinds resolved, or throws {@link InvalidCondition}. */
    public Condition compile(FilterLanguage filters, Definition filter) {
        Condition condition = filters.compile(filter);
        if (attributes.isEmpty() && topics.isEmpty()) {
            return condition;
        }
        try {
            return fit(condition, Path.BODY, filter.topics(), filters.standing());
        } catch (Misfit misfit) {
            int offset = offsetOfMisfit(filters.outline(filter), Path.BODY, filter, filters.standing(), 0);
            throw InvalidCondition.againstSchema(Language.FILTER, filter.text(), offset, misfit.reason());
        }
    }

    /** Compiles a pattern, or throws {@link InvalidCondition}. The schema can refuse it, but changes no meaning. */
    public Condition compile(PatternLanguage patterns, Definition pattern) {
        List<Alternative> alternatives = patterns.compile(pattern.text());
        if (declares(pattern.topics())) {
            PatternCheck check = new PatternCheck(this, pattern);
            alternatives.forEach(alternative -> alternative.fields().forEach(check::check));
        }
        return PatternLanguage.anyOf(alternatives);
    }

    /** Returns the parts of a filter that compiles, with their kinds resolved. */
    public Clause outline(FilterLanguage filters, Definition filter) {
        return resolve(filters.outline(filter), Path.BODY);
    }

    /** Returns whether every filter that compiles under both schemas means the same under both. */
    public boolean hasSameKinds(Schema other) {
        return hierarchies.equals(other.hierarchies);
    }

    Domain domainOf(Attribute attribute) {
        Domain declared = domains.get(attribute.domain());
        return declared != null
                ? declared
                : Domain.Builtin.named(attribute.domain()).orElseThrow();
    }

    Attribute attributeOf(DeclaredTopic.Member member) {
        return Objects.requireNonNull(attributes.get(member.attribute()));
    }

    /** Returns the attribute that a filter's path reads: {@code tags[0]} reads {@code tags}, unless it is one itself. */
    @Nullable
    Attribute attributeAt(Path path) {
        Attribute exact = attributes.get(path.inCurrent());
        return exact != null ? exact : attributes.get(path.inCurrent().withoutSubscripts());
    }

    /** Returns the attributes that a path with wildcards may read. */
    List<Attribute> attributesAt(Path wild) {
        return attributes.values().stream()
                .filter(attribute ->
                        attribute.path().steps().size() == wild.steps().size()
                                && AttributePaths.named(wild.inCurrent(), attribute.path()) != null)
                .toList();
    }

    private boolean declares(Set<String> named) {
        return !named.isEmpty() && topics.keySet().containsAll(named);
    }

    private Condition fit(Condition condition, Path context, Set<String> named, Standing standing) {
        if (declares(named)) {
            new FilterCheck(this, named, standing).check(condition, context);
        }
        return hierarchies.isEmpty() ? condition : new Kinds(this).resolve(condition, context);
    }

    /** A condition knows no positions, so the parts are tried again one by one. Returns -1 if this one fits. */
    private int offsetOfMisfit(Clause clause, Path context, Definition filter, Standing standing, int from) {
        int start = filter.text().indexOf(clause.text(), from);
        try {
            fit(clause.condition(), context, filter.topics(), standing);
            return -1;
        } catch (Misfit misfit) {
            int next = start;
            for (Clause part : clause.parts()) {
                int offset = offsetOfMisfit(part, contextWithin(clause, context), filter, standing, next);
                if (offset >= 0) {
                    return offset;
                }
                next = filter.text().indexOf(part.text(), next) + part.text().length();
            }
            return start;
        }
    }

    private Clause resolve(Clause clause, Path context) {
        Path within = contextWithin(clause, context);
        return new Clause(
                clause.kind(),
                clause.text(),
                fit(clause.condition(), context, Set.of(), Standing.STORED),
                clause.items(),
                clause.parts().stream().map(part -> resolve(part, within)).toList());
    }

    private static Path contextWithin(Clause clause, Path context) {
        return clause.kind() == Clause.Kind.ANY || clause.kind() == Clause.Kind.ALL
                ? clause.items().from(context)
                : context;
    }
}
