package io.chaintally.api.export;

import org.jspecify.annotations.Nullable;

/**
 * One holder in an export.
 *
 * @param rank among those that the export lists
 * @param isContract null if it is not known
 */
public record ExportLine(long rank, String address, String balance, @Nullable Boolean isContract) {}
