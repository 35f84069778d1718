package dev.skep.protocol;

import java.util.List;
import java.util.Map;

/**
 * How a worker becomes the driver of a Spark application.
 *
 * @param module the path of the {@code spark} module's jar
 * @param classPath Spark's own jars, and the folders of its configuration
 * @param settings Spark's keys, the operator's under the session's
 * @param hadoop the operator's settings for Hadoop's file systems
 * @param sharesDisk whether executors see this machine's files, at the same paths
 */
public record SparkSetup(
    String module,
    List<String> classPath,
    Map<String, String> settings,
    Map<String, String> hadoop,
    boolean sharesDisk) {}
