/** Internal. Which parts of a document some queries can see, as a tree of paths. */
@NullMarked
package dev.tamis.toolkit.demand;

import org.jspecify.annotations.NullMarked;
