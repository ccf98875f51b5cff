@NullMarked
package io.chaintally.app.embedded;

import org.jspecify.annotations.NullMarked;
