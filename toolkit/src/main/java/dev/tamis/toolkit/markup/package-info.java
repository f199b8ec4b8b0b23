/** Internal. Writes XML as UTF-8, on its own or as the inside of a JSON string. */
@NullMarked
package dev.tamis.toolkit.markup;

import org.jspecify.annotations.NullMarked;
