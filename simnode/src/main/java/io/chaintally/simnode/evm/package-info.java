/**
 * A simulated EVM node. {@link io.chaintally.simnode.evm.EvmChain} mines blocks and knows the true
 * balances; {@link io.chaintally.simnode.evm.EvmNode} serves them as geth would.
 */
@NullMarked
package io.chaintally.simnode.evm;

import org.jspecify.annotations.NullMarked;
