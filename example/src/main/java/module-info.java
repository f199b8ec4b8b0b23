/** The example runs on the module path as on the class path. */
module example {
    requires dev.tamis;
    requires dev.tamis.client;
}
