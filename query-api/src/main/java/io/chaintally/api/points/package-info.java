/** The published batches of points programmes, which belong to no one network. */
@NullMarked
package io.chaintally.api.points;

import org.jspecify.annotations.NullMarked;
