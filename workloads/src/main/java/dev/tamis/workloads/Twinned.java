package dev.tamis.workloads;

import java.util.List;

/**
 * A workload with a twin, which has the same answers in the form that the index handles best. The twin shows what the
 * conditions could cost.
 */
public interface Twinned extends Workload {
    /** Returns the twin's condition, in the same language. */
    String twinCondition(int number);

    /** Returns the twin's messages that stand for one. A subscription matches it if its twin matches any of them. */
    default List<byte[]> twinMessages(int number) {
        return List.of(message(number));
    }
}
