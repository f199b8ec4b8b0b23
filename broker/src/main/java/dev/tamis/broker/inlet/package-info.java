/** Internal. How far outside logs have been published, and which of their records were refused. */
@NullMarked
package dev.tamis.broker.inlet;

import org.jspecify.annotations.NullMarked;
