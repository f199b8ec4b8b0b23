package dev.tamis.engine.property;

import dev.tamis.engine.oracle.Dice;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The engine agrees with the oracles on thousands of similar subscriptions, which fill the index's large structures. */
class CrowdsTest {

    @ParameterizedTest
    @MethodSource({"numbers", "texts", "campaigns", "searches", "twigs", "formulas"})
    void agreesWithTheOracles(Script script, Variant variant) {
        script.play(variant);
    }

    static Stream<Arguments> numbers() {
        return runs(
                2_000,
                List.of(
                        NumberCrowds.Auctions::new,
                        NumberCrowds.Ranges::new,
                        NumberCrowds.Orders::new,
                        NumberCrowds.CloseNumbers::new,
                        NumberCrowds.Times::new,
                        NumberCrowds.Places::new));
    }

    static Stream<Arguments> texts() {
        return runs(
                1_000,
                List.of(
                        TextCrowds.Order::new,
                        TextCrowds.Kinds::new,
                        TextCrowds.Likes::new,
                        TextCrowds.CaselessLikes::new,
                        TextCrowds.Regexes::new,
                        TextCrowds.Phrases::new,
                        TextCrowds.Lists::new));
    }

    static Stream<Arguments> campaigns() {
        return Seeds.stream(1)
                .flatMap(seed -> Stream.of(5, 45)
                        .map(fields -> ScriptWriter.write(
                                "Campaigns on " + fields + " fields",
                                seed,
                                dice -> new Campaigns(dice, fields).source(),
                                1_500,
                                4)))
                .flatMap(script ->
                        script.under(Variant.DEFAULT, Variant.NO_BITMAPS_NOR_LOOKAHEAD, Variant.RESTLESS_ANCHORS));
    }

    static Stream<Arguments> formulas() {
        return Seeds.stream(1)
                .flatMap(seed -> Stream.of(
                        ScriptWriter.write("Formulas", seed, dice -> new ComputedCrowds(dice).source(), 1_000, 3),
                        ScriptWriter.write("Items", seed, ComputedCrowds::orders, 1_000, 3),
                        ScriptWriter.write("Elements", seed, ComputedCrowds::elements, 300, 2)))
                .flatMap(script -> script.under(
                        Variant.DEFAULT, Variant.DERIVING_AT_ONCE, Variant.NO_DERIVING, Variant.RESTLESS_ANCHORS));
    }

    static Stream<Arguments> searches() {
        return Seeds.stream(1)
                .flatMap(seed -> Stream.of(
                        ScriptWriter.write("LongLikes", seed, dice -> new TextCrowds.LongLikes(dice).source(), 300, 6),
                        ScriptWriter.write("Regexes", seed, dice -> new TextCrowds.Regexes(dice).source(), 300, 6)))
                .flatMap(script -> script.under(Variant.FEW_REGEX_STATES, Variant.NO_TEXTS_OR_CELLS));
    }

    static Stream<Arguments> twigs() {
        return Seeds.stream(1)
                .map(seed -> ScriptWriter.write(
                        "Twigs", seed, dice -> Source.xpaths(dice, RandomXPaths.Reach.STRUCTURE), 1_200, 3))
                .flatMap(script -> script.under(
                        Variant.DEFAULT, Variant.TINY_AUTOMATON, Variant.XPUSH_ALWAYS, Variant.XPUSH_STARVED));
    }

    private static Stream<Arguments> runs(int size, List<Function<Dice, Crowd>> crowds) {
        return Seeds.stream(1)
                .flatMap(seed -> crowds.stream().map(crowd -> {
                    String name = crowd.apply(new Dice(seed)).getClass().getSimpleName();
                    return ScriptWriter.write(name, seed, crowd.andThen(Crowd::source), size, 6);
                }))
                .flatMap(script -> script.under(Variant.DEFAULT, Variant.NO_CLUSTERS, Variant.RESTLESS_ANCHORS));
    }
}
