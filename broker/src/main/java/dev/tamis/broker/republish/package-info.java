/** Internal. Deliveries whose notifications become messages again, and what keeps those from going round. */
@NullMarked
package dev.tamis.broker.republish;

import org.jspecify.annotations.NullMarked;
