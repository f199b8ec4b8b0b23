/**
 * Internal. What every delivery and group keeps: a position in the log, the notifications that are open behind it, and
 * those that were set aside. It knows nothing of who takes them, or how.
 */
@NullMarked
package dev.tamis.broker.window;

import org.jspecify.annotations.NullMarked;
