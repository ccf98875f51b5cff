/** Gives out an EVM network's coin. */
@NullMarked
package io.chaintally.app.faucet;

import org.jspecify.annotations.NullMarked;
