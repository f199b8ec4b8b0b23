/**
 * Internal. Changes subscribers and subscriptions, in the database and in the matcher together.
 *
 * <p>All changes run on one thread, the registrar's, singly or in groups. So a change can read, decide and write without a race, and the
 * matcher gets changes in the order of their commits.
 */
@NullMarked
package dev.tamis.broker.registry;

import org.jspecify.annotations.NullMarked;
