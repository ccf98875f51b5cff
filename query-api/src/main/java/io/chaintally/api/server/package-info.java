@NullMarked
package io.chaintally.api.server;

import org.jspecify.annotations.NullMarked;
