/**
 * A simulated chain with Bitcoin's blocks and regtest's addresses. It shares no code with the
 * indexer.
 */
@NullMarked
package io.chaintally.simnode.bitcoin;

import org.jspecify.annotations.NullMarked;
