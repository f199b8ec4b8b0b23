/** Internal. Types XPath's expressions on atomic values, and turns tests of them into conditions that the index sees into. */
@NullMarked
package dev.tamis.engine.language.scalar;

import org.jspecify.annotations.NullMarked;
