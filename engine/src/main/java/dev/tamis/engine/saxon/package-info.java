/** Internal. Runs what the native subset leaves out, in a sandboxed Saxon. No other package of the engine touches Saxon. */
@NullMarked
package dev.tamis.engine.saxon;

import org.jspecify.annotations.NullMarked;
