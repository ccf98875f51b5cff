@NullMarked
package io.chaintally.api;

import org.jspecify.annotations.NullMarked;
