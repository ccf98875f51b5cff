/** Points programmes: what holders earn over time, and how it is published. */
@NullMarked
package io.chaintally.points;

import org.jspecify.annotations.NullMarked;
