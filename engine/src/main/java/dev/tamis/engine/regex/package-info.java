/** Internal. Regular expressions: their trees, their cost, the automata that search for them, and all use of RE2/J. */
@NullMarked
package dev.tamis.engine.regex;

import org.jspecify.annotations.NullMarked;
