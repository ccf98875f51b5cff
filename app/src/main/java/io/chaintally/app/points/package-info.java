/** Runs points programmes beside the stages. */
@NullMarked
package io.chaintally.app.points;

import org.jspecify.annotations.NullMarked;
