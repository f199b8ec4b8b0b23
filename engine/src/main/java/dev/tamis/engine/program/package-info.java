/** Internal. What stays in memory for a subscription: arrays of instructions, with equal residual conditions shared. */
@NullMarked
package dev.tamis.engine.program;

import org.jspecify.annotations.NullMarked;
