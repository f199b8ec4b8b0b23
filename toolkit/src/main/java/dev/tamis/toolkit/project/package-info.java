/** Internal. Cuts a document of any size down to the parts that some queries can see. */
@NullMarked
package dev.tamis.toolkit.project;

import org.jspecify.annotations.NullMarked;
