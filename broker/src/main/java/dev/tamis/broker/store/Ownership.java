package dev.tamis.broker.store;

/** Says which background work is this process's to do. */
public interface Ownership {
    /** Returns whether this process, and no other, should be doing the job now. Ask before each step. */
    boolean owns(String job);

    /** Runs the listener, which must be brief, whenever some answer of {@link #owns} may have changed. */
    void onHandover(Runnable listener);
}
