package dev.skep.engine.table;

import dev.skep.protocol.table.Change;
import java.util.List;

/** Rows that lie in staged files, and the changes that would commit them. */
public record Written(long rows, List<Change> changes) {}
