package dev.tamis.broker.log;

/** The groups of a segment as varints, two for each run of neighbours: how many lie before it, and how many in it. */
final class GroupSet {
    private GroupSet() {}

    static byte[] of(int[] ascending) {
        Varints.Writer runs = new Varints.Writer(0);
        int end = 0;
        for (int i = 0; i < ascending.length; ) {
            int start = ascending[i];
            runs.write(start - end);
            for (end = start; i < ascending.length && ascending[i] == end; i++) {
                end++;
            }
            runs.write(end - start);
        }
        return runs.toBytes();
    }

    static boolean contains(byte[] set, int group) {
        Varints.Reader runs = new Varints.Reader(set);
        for (long end = 0; end <= group && runs.hasNext(); ) {
            long start = end + runs.next();
            end = start + runs.next();
            if (start <= group && group < end) {
                return true;
            }
        }
        return false;
    }
}
