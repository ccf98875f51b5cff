@NullMarked
package io.chaintally.api.nft;

import org.jspecify.annotations.NullMarked;
