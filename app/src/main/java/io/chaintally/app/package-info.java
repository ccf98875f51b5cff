@NullMarked
package io.chaintally.app;

import org.jspecify.annotations.NullMarked;
