@NullMarked
package io.chaintally.api.explorer;

import org.jspecify.annotations.NullMarked;
