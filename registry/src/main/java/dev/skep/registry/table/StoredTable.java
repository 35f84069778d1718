package dev.skep.registry.table;

import dev.skep.model.Table;
import java.time.Instant;

/**
 * A table or view with what the catalog knows besides its description.
 *
 * @param id stays the same when it is renamed
 * @param revision of the catalog when its description last changed
 * @param contentRevision of the catalog when anything about it last changed
 */
public record StoredTable(
    String id,
    Table table,
    String owner,
    Instant createdAt,
    Instant alteredAt,
    long revision,
    long contentRevision) {}
