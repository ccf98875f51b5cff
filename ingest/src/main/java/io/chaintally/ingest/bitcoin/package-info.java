/** Blocks of Bitcoin and its kin, from Core-style nodes and Esplora servers. */
@NullMarked
package io.chaintally.ingest.bitcoin;

import org.jspecify.annotations.NullMarked;
