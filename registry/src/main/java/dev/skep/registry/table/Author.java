package dev.skep.registry.table;

import java.time.Instant;
import java.util.Map;

/**
 * Who commits, and on what knowledge.
 *
 * @param mayDropFunctions whether DROP DATABASE CASCADE may take functions with it
 * @param seenRevisions by table id, the content revision at which the statement first saw it
 */
public record Author(
    String server,
    String session,
    String user,
    boolean mayDropFunctions,
    Instant now,
    Map<String, Long> seenRevisions) {}
