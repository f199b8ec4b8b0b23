/**
 * Internal. Small, conservative covers of sets of conditions, for a cluster's router and for links. Whatever is done
 * here only ever widens: a message that passes a condition passes every cover of it.
 */
@NullMarked
package dev.tamis.toolkit.summary;

import org.jspecify.annotations.NullMarked;
