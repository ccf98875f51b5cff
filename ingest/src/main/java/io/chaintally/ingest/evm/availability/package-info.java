/** Asks an ev-node where a rollup's blocks stand on Celestia. */
@NullMarked
package io.chaintally.ingest.evm.availability;

import org.jspecify.annotations.NullMarked;
