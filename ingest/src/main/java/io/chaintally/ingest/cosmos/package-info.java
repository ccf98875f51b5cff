@NullMarked
package io.chaintally.ingest.cosmos;

import org.jspecify.annotations.NullMarked;
