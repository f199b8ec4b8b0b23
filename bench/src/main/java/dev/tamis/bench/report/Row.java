package dev.tamis.bench.report;

import dev.tamis.bench.measure.Figure;
import org.jspecify.annotations.Nullable;

/**
 * One result. A ratio carries both of its sides, so sides from different runs never meet.
 *
 * @param table the title of the table that shows it
 * @param measure what was measured; with the table and workload it names the row, and a later run replaces it
 */
public record Row(
        String table,
        String measure,
        Figure result,
        @Nullable Figure tamis,
        @Nullable Figure against,
        @Nullable Must must,
        String note) {
    /** The table of the section that measured the row. */
    static final String OF_SECTION = "";

    /** Begins the title of a table whose largest result comes first. */
    public static final String WORST_FIRST = "Worst first: ";

    /** Rows of this table are drawn: {@code result} is the rate, and {@code against} the number of subscriptions. */
    public static final String CHART = "Throughput against the number of subscriptions";

    public static Row of(String measure, Figure result) {
        return new Row(OF_SECTION, measure, result, null, null, null, "");
    }

    /** The result is Tamis's figure over the other. */
    public static Row ratio(String measure, Figure tamis, Figure against) {
        return new Row(OF_SECTION, measure, tamis.over(against), tamis, against, null, "");
    }

    /** Both figures are rates, and the result is Tamis's time over the other's. */
    public static Row cost(String measure, Figure tamis, Figure against) {
        return new Row(OF_SECTION, measure, against.over(tamis), tamis, against, null, "");
    }

    public Row in(String otherTable) {
        return new Row(otherTable, measure, result, tamis, against, must, note);
    }

    public Row must(@Nullable Must target) {
        return new Row(table, measure, result, tamis, against, target, note);
    }

    public Row noting(String text) {
        return new Row(table, measure, result, tamis, against, must, text);
    }
}
