@NullMarked
package io.chaintally.api.live;

import org.jspecify.annotations.NullMarked;
