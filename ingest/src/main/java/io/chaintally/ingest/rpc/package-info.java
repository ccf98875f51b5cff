@NullMarked
package io.chaintally.ingest.rpc;

import org.jspecify.annotations.NullMarked;
