/** The client of a Tamis broker's HTTP API. */
module dev.tamis.client {
    requires com.fasterxml.jackson.core;
    requires transitive java.net.http;
    requires static transitive org.jspecify;

    exports dev.tamis.client;
}
