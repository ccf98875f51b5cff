/** The routes of a faucet. */
@NullMarked
package io.chaintally.api.faucet;

import org.jspecify.annotations.NullMarked;
