/** Internal. Shapes a notification into the body that its receiver expects. */
@NullMarked
package dev.tamis.broker.template;

import org.jspecify.annotations.NullMarked;
