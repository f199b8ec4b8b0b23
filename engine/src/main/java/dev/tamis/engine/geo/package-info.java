/** Internal. Distances and areas on the globe, and the formats that areas are written in. */
@NullMarked
package dev.tamis.engine.geo;

import org.jspecify.annotations.NullMarked;
