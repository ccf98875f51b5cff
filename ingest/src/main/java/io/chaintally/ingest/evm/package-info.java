@NullMarked
package io.chaintally.ingest.evm;

import org.jspecify.annotations.NullMarked;
