package dev.skep.spark.wire;

/**
 * A step's fragment.
 *
 * @param work is read only once its functions can be loaded, which takes the brief
 */
public record Envelope(Brief brief, byte[] work) {}
