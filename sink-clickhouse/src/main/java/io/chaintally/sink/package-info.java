@NullMarked
package io.chaintally.sink;

import org.jspecify.annotations.NullMarked;
