package dev.skep.spark.wire;

import dev.skep.model.QualifiedName;
import dev.skep.protocol.SessionView;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.Resource;
import dev.skep.protocol.wire.Request;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What an executor knows of a statement, in place of asking the daemon.
 *
 * @param hadoop the operator's settings for file systems
 * @param functions the permanent functions that it calls
 * @param required what those have asked for while they were bound
 */
public record Brief(
    String id,
    SessionView session,
    Instant startTime,
    Map<String, String> hadoop,
    Map<QualifiedName, FunctionDefinition> functions,
    Map<Request.Require, List<Resource>> required) {}
