/** A stand-in for Kraken's public market data. */
@NullMarked
package io.chaintally.simnode.kraken;

import org.jspecify.annotations.NullMarked;
