package dev.tamis.engine.explain;

import java.util.List;

/**
 * One test, or several joined, and how it came out.
 *
 * @param test its text as written; for an item that was tried, the item's place
 * @param notes what the values do not say, such as how many items passed
 * @param saw the values that came nearest to passing
 * @param unshown how many more values there were
 */
public record Finding(
        String test, TestVerdict verdict, List<String> notes, List<Seen> saw, int unshown, List<Finding> parts) {}
