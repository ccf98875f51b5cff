@NullMarked
package io.chaintally.chains.hathor;

import org.jspecify.annotations.NullMarked;
