@NullMarked
package io.chaintally.chains.cosmos;

import org.jspecify.annotations.NullMarked;
