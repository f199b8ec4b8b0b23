/** Internal. Compares a file of subscribers, deliveries, groups and subscriptions with what a broker has. */
@NullMarked
package dev.tamis.cli.apply;

import org.jspecify.annotations.NullMarked;
