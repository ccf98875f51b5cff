/** What a chain says about addresses, as of one block, from a source or the cache. */
@NullMarked
package io.chaintally.wallet.ledger;

import org.jspecify.annotations.NullMarked;
