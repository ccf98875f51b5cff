/** A programme's rules, and the files that they are read from. */
@NullMarked
package io.chaintally.points.programme;

import org.jspecify.annotations.NullMarked;
