/** The private file: marks, descriptions, settings and the cache. */
@NullMarked
package io.chaintally.wallet.book;

import org.jspecify.annotations.NullMarked;
