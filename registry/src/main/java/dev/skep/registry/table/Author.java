package dev.skep.registry.table;

import java.time.Instant;
import java.util.Map;

/**
 * Who commits, and on what knowledge.
 *
 * @param mayDropFunctions whether DROP DATABASE CASCADE may take functions with it
 * @param seen by table id, each table as the statement first saw it
 * @param listedAt the revision at which the commit listed the files that it replaces
 */
public record Author(
    String server,
    String session,
    String user,
    boolean mayDropFunctions,
    Instant now,
    Map<String, Snapshots.Snapshot> seen,
    long listedAt) {}
