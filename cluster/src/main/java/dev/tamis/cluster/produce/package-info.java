/** Internal. Delivers notifications to a user's own Kafka topics. */
@NullMarked
package dev.tamis.cluster.produce;

import org.jspecify.annotations.NullMarked;
