/** Internal. Leases the jobs in a group's window to its workers, on whichever node they ask. */
@NullMarked
package dev.tamis.broker.group;

import org.jspecify.annotations.NullMarked;
