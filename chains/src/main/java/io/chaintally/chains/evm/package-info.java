@NullMarked
package io.chaintally.chains.evm;

import org.jspecify.annotations.NullMarked;
