@NullMarked
package io.chaintally.simnode.algorand;

import org.jspecify.annotations.NullMarked;
