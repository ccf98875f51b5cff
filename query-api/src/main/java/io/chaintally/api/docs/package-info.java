@NullMarked
package io.chaintally.api.docs;

import org.jspecify.annotations.NullMarked;
