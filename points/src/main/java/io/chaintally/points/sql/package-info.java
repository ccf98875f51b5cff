/** Streams of rows to and from ClickHouse, fast enough for millions. */
@NullMarked
package io.chaintally.points.sql;

import org.jspecify.annotations.NullMarked;
