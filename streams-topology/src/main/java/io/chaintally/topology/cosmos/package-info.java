@NullMarked
package io.chaintally.topology.cosmos;

import org.jspecify.annotations.NullMarked;
