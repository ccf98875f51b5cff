/** Takes prices from their sources, through their topic, into ClickHouse. */
@NullMarked
package io.chaintally.app.prices;

import org.jspecify.annotations.NullMarked;
