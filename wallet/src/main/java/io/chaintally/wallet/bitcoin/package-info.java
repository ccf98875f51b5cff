/** Bitcoin without an index, and the dumps of Lightning nodes. */
@NullMarked
package io.chaintally.wallet.bitcoin;

import org.jspecify.annotations.NullMarked;
