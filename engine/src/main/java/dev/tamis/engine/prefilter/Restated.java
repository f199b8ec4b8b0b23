package dev.tamis.engine.prefilter;

/**
 * Terms and ranges that hold whenever some condition does.
 *
 * @param exact whether the converse is true too
 */
record Restated(Prefilter prefilter, boolean exact) {
    static final Restated NOTHING = new Restated(Prefilter.TRUE, false);

    static Restated implied(Prefilter prefilter) {
        return new Restated(prefilter, false);
    }
}
