@NullMarked
package io.chaintally.app.cli;

import org.jspecify.annotations.NullMarked;
