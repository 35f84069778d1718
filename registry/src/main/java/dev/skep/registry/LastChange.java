package dev.skep.registry;

import java.time.Instant;

/** A permanent function's current version, and who made it when. */
public record LastChange(int version, String by, Instant at) {}
