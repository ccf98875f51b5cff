@NullMarked
package io.chaintally.ingest.evm.audit;

import org.jspecify.annotations.NullMarked;
