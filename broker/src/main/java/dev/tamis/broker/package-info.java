/**
 * Internal. The values that every feature of the broker shares: who calls, how a request is refused, and what a message
 * is once stored. Each feature has a package of its own, and {@code local.Broker} puts them together.
 */
@NullMarked
package dev.tamis.broker;

import org.jspecify.annotations.NullMarked;
