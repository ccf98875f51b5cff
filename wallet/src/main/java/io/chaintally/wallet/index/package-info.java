/** An index of ours as a source, through its HTTP API. */
@NullMarked
package io.chaintally.wallet.index;

import org.jspecify.annotations.NullMarked;
