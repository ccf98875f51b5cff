@NullMarked
package io.chaintally.app.nft;

import org.jspecify.annotations.NullMarked;
