/** Kraken's public market data. */
@NullMarked
package io.chaintally.prices.kraken;

import org.jspecify.annotations.NullMarked;
