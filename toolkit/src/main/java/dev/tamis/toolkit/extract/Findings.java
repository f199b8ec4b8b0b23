package dev.tamis.toolkit.extract;

/** The verdict on a search, from those on the nodes that it finds: whether some node passes, or the only one does. */
final class Findings extends PendingTruth implements PendingTruth.Listener {
    private final boolean wantsOne;
    private Truth soFar;
    /** The findings that are still open, and the search itself until it is over. */
    private int awaited = 1;

    Findings(boolean wantsOne) {
        this.wantsOne = wantsOne;
        soFar = wantsOne ? Truth.NOTHING : Truth.FALSE;
    }

    void add(PendingTruth found) {
        awaited++;
        found.listen(this);
    }

    /** Says that nothing more will be added. */
    void end() {
        decided(wantsOne ? Truth.NOTHING : Truth.FALSE);
    }

    @Override
    public void decided(Truth found) {
        if (wantsOne && found != Truth.NOTHING) {
            soFar = soFar == Truth.NOTHING ? found : Truth.ERROR;
        } else if (!wantsOne && found != Truth.FALSE) {
            soFar = found;
        }
        if (--awaited == 0 || soFar == (wantsOne ? Truth.ERROR : Truth.TRUE)) {
            decide(soFar);
        }
    }
}
