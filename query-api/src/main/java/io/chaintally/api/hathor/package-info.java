@NullMarked
package io.chaintally.api.hathor;

import org.jspecify.annotations.NullMarked;
