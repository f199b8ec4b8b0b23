package dev.tamis.engine.language;

/** Whether a condition is being registered, or has been before. It means the same either way. */
public enum Standing {
    /** It must also pass the checks for slips, such as a test that can never hold. */
    NEW,

    /** It was accepted once, perhaps by a release with fewer checks, and so must still load. */
    STORED
}
