@NullMarked
package io.chaintally.topology.algorand;

import org.jspecify.annotations.NullMarked;
