@NullMarked
package io.chaintally.topology.hathor;

import org.jspecify.annotations.NullMarked;
