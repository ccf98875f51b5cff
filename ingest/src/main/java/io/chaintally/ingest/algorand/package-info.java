@NullMarked
package io.chaintally.ingest.algorand;

import org.jspecify.annotations.NullMarked;
