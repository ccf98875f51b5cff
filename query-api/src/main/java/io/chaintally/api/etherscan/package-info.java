/** The API in Etherscan's style, for the clients that exist for it. */
@NullMarked
package io.chaintally.api.etherscan;

import org.jspecify.annotations.NullMarked;
