/** The routes of verified contracts, and of what their ABIs decode. */
@NullMarked
package io.chaintally.api.contracts;

import org.jspecify.annotations.NullMarked;
