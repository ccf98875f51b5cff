@NullMarked
package io.chaintally.ingest.evm.nft;

import org.jspecify.annotations.NullMarked;
