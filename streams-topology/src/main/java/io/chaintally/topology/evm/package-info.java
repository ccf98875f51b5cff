@NullMarked
package io.chaintally.topology.evm;

import org.jspecify.annotations.NullMarked;
