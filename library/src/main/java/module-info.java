/** Matches XML and JSON messages against very many standing conditions. */
@SuppressWarnings("opens") // That package is made later, by relocation.
module dev.tamis {
    requires java.logging;
    requires java.management;
    requires java.xml;
    requires static transitive org.jspecify;

    exports dev.tamis;

    // Lucene finds a constructor of its own there through a public lookup.
    opens dev.tamis.relocated.lucene.analysis.tokenattributes;
}
