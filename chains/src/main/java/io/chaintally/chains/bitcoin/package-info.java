/** The addresses, scripts and amounts of Bitcoin and its kin. */
@NullMarked
package io.chaintally.chains.bitcoin;

import org.jspecify.annotations.NullMarked;
