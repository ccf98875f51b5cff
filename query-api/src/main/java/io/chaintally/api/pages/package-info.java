@NullMarked
package io.chaintally.api.pages;

import org.jspecify.annotations.NullMarked;
