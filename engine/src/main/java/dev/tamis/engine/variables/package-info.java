/** Internal. What conditions read as {@code $name}: a subscriber's context, and a subscription's parameters. */
@NullMarked
package dev.tamis.engine.variables;

import org.jspecify.annotations.NullMarked;
