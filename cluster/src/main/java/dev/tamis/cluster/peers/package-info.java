/** Internal. Lets several nodes write to one database: their order of commits, their lock, and their copies in memory. */
@NullMarked
package dev.tamis.cluster.peers;

import org.jspecify.annotations.NullMarked;
