@NullMarked
package io.chaintally.ingest.hathor;

import org.jspecify.annotations.NullMarked;
