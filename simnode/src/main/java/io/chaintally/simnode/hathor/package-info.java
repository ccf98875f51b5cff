@NullMarked
package io.chaintally.simnode.hathor;

import org.jspecify.annotations.NullMarked;
