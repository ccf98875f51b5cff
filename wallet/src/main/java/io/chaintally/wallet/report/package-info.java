/** Balances, net effects and neighbours, with their value. */
@NullMarked
package io.chaintally.wallet.report;

import org.jspecify.annotations.NullMarked;
