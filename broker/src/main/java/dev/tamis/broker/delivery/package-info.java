/** Internal. Moves the window of each delivery, group and SOAP sink through the log, and hands what it finds to a carrier. */
@NullMarked
package dev.tamis.broker.delivery;

import org.jspecify.annotations.NullMarked;
