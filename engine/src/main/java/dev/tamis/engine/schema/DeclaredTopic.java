package dev.tamis.engine.schema;

import dev.tamis.engine.condition.Path;
import java.util.List;

/** The attributes that a message on this topic must or may give. */
record DeclaredTopic(String name, List<Member> members) {
    record Member(Path attribute, boolean mandatory) {}
}
