/** Tracks where a rollup's blocks stand on Celestia. */
@NullMarked
package io.chaintally.app.availability;

import org.jspecify.annotations.NullMarked;
