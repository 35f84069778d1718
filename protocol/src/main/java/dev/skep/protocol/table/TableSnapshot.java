package dev.skep.protocol.table;

import dev.skep.model.Table;
import java.util.List;

/**
 * A table as one statement sees it. Its listed files stay until that statement ends.
 *
 * @param revision changes whenever the description does, and is never used again, so that a commit
 *     can tell that its table was altered or replaced meanwhile
 * @param partitions exactly one, without values, for a table that is not partitioned
 */
public record TableSnapshot(Table table, long revision, List<Partition> partitions) {}
