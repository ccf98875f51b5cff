/** Batches: calculations that are stored, and published whole or not at all. */
@NullMarked
package io.chaintally.points.batch;

import org.jspecify.annotations.NullMarked;
