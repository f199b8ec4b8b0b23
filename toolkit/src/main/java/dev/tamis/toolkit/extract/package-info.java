/** Internal. Writes the nodes that XPath expressions select from a document of any size, each as soon as it can. */
@NullMarked
package dev.tamis.toolkit.extract;

import org.jspecify.annotations.NullMarked;
