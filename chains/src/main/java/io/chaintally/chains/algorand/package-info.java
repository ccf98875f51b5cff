@NullMarked
package io.chaintally.chains.algorand;

import org.jspecify.annotations.NullMarked;
