@NullMarked
package io.chaintally.topology;

import org.jspecify.annotations.NullMarked;
