/** Internal. The words of a text: which characters make them, and how they are folded and stemmed. */
@NullMarked
package dev.tamis.engine.words;

import org.jspecify.annotations.NullMarked;
