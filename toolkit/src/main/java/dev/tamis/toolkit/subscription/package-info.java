/** Internal. A subscription as files and requests write it in JSON. */
@NullMarked
package dev.tamis.toolkit.subscription;

import org.jspecify.annotations.NullMarked;
