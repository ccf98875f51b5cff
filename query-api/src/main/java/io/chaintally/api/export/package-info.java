/** A token's whole holder list as a file, for airdrops and votes. */
@NullMarked
package io.chaintally.api.export;

import org.jspecify.annotations.NullMarked;
