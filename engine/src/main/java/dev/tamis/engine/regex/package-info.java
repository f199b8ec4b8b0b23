/** Internal. Regular expressions: all use of RE2/J, what an expression costs, and what can be told from its text. */
@NullMarked
package dev.tamis.engine.regex;

import org.jspecify.annotations.NullMarked;
