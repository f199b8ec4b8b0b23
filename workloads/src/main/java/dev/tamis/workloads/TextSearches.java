package dev.tamis.workloads;

/** A workload whose subscriptions each search one and the same field, so that a regex engine can take them too. */
public interface TextSearches extends Workload {
    /** Returns a regular expression that finds what the subscription does, in the syntax that RE2 and PCRE share. */
    String regex(int number);

    /** Returns the value of the field in a message. */
    String text(int number);

    @Override
    default Syntax syntax() {
        return Syntax.FILTER;
    }
}
