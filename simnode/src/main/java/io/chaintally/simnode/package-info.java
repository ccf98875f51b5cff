/** What simulated nodes of every chain family share: seeded chance, JSON-RPC and faults. */
@NullMarked
package io.chaintally.simnode;

import org.jspecify.annotations.NullMarked;
