@NullMarked
package io.chaintally.simnode.cosmos;

import org.jspecify.annotations.NullMarked;
