package dev.skep.server.hive2;

import dev.skep.server.session.Slice;
import java.util.List;

/** Rows for a client, and how many came before them. */
record Page(long offset, List<Slice> slices, boolean hasMore) {}
