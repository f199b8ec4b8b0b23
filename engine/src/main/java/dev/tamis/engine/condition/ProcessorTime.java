package dev.tamis.engine.condition;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** The time for which the current thread has run, so that nobody pays for a machine that others keep busy. */
public final class ProcessorTime {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private ProcessorTime() {}

    /** Takes a system call. Virtual threads, for one, have no such time, and get the time that passes. */
    public static long nanos() {
        long used = THREADS.isCurrentThreadCpuTimeSupported() ? THREADS.getCurrentThreadCpuTime() : -1;
        return used < 0 ? System.nanoTime() : used;
    }
}
