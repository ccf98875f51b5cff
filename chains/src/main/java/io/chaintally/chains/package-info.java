@NullMarked
package io.chaintally.chains;

import org.jspecify.annotations.NullMarked;
