/** Internal. Rewrites a condition in the index's terms, and says what is left to evaluate on the tape. */
@NullMarked
package dev.tamis.engine.prefilter;

import org.jspecify.annotations.NullMarked;
