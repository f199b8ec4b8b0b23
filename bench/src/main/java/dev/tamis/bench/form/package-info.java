/** Every form that a condition can take, and the messages that few of its subscriptions match. */
@NullMarked
package dev.tamis.bench.form;

import org.jspecify.annotations.NullMarked;
