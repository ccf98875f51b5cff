/** Blocks of Bitcoin and its kin, with the outputs that are not spent yet. */
@NullMarked
package io.chaintally.topology.bitcoin;

import org.jspecify.annotations.NullMarked;
