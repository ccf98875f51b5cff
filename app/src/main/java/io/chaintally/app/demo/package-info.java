@NullMarked
package io.chaintally.app.demo;

import org.jspecify.annotations.NullMarked;
