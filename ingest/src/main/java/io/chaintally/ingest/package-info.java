@NullMarked
package io.chaintally.ingest;

import org.jspecify.annotations.NullMarked;
