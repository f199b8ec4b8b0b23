package dev.tamis.engine.property;

import dev.tamis.engine.oracle.Dice;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A random DTD for the elements a, b and c, and documents that keep to it. */
final class RandomDtd {
    private static final List<String> NAMES = List.of("a", "b", "c");
    private static final int ELEMENTS = 25;

    /** A name, or parts joined by a comma or bar. */
    private record Particle(String name, String joint, List<Particle> parts, String repeat) {
        @Override
        public String toString() {
            return (parts.isEmpty()
                            ? name
                            : parts.stream().map(Particle::toString).collect(Collectors.joining(joint, "(", ")")))
                    + repeat;
        }
    }

    private final Dice dice;
    private final Supplier<String> values;
    private final Map<String, Particle> models = new TreeMap<>();
    private int room;

    RandomDtd(Dice dice, Supplier<String> values) {
        this.dice = dice;
        this.values = values;
        // Only an earlier letter can require a later one, so that documents can end.
        models.put("a", group(List.of("b", "c"), 1));
        models.put("b", group(List.of("c"), 1));
    }

    String text() {
        return "<!ELEMENT a " + models.get("a") + "><!ELEMENT b " + models.get("b") + ">"
                + dice.oneOf("<!ELEMENT c (#PCDATA)>", "<!ELEMENT c (#PCDATA)>", "<!ELEMENT c ANY>", "");
    }

    String document() {
        room = ELEMENTS;
        return element("a");
    }

    private Particle group(List<String> mayRequire, int depth) {
        List<Particle> parts = dice.several(1, 3, () -> {
            String name = dice.pick(NAMES);
            return depth > 0 && dice.oneIn(4)
                    ? group(mayRequire, depth - 1)
                    : new Particle(
                            name,
                            "",
                            List.of(),
                            mayRequire.contains(name) ? dice.oneOf("", "+", "?", "*") : dice.oneOf("?", "*"));
        });
        return new Particle("", dice.oneOf(",", ",", "|"), parts, dice.oneOf("", "", "", "?", "*", "+"));
    }

    private String element(String name) {
        room--;
        String attribute = dice.oneIn(2) ? " x=\"" + Markup.escaped(values.get()) + "\"" : "";
        String content = name.equals("c") ? Markup.escaped(values.get()) : content(models.get(name));
        return "<" + name + attribute + ">" + content + "</" + name + ">";
    }

    private String content(Particle particle) {
        int least = particle.repeat().isEmpty() || particle.repeat().equals("+") ? 1 : 0;
        int most = room <= 0
                ? least
                : particle.repeat().isEmpty() || particle.repeat().equals("?") ? 1 : 3;
        return dice.joined(least, most, "", () -> {
            if (particle.parts().isEmpty()) {
                return element(particle.name());
            }
            return particle.joint().equals("|")
                    ? content(dice.pick(particle.parts()))
                    : particle.parts().stream().map(this::content).collect(Collectors.joining());
        });
    }
}
