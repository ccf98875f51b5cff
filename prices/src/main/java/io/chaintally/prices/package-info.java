/** What an asset cost on each day, and where that comes from. */
@NullMarked
package io.chaintally.prices;

import org.jspecify.annotations.NullMarked;
