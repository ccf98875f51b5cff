@NullMarked
package io.chaintally.schemas;

import org.jspecify.annotations.NullMarked;
