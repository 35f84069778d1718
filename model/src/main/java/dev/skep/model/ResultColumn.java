package dev.skep.model;

/** A column of a result: its label, and its Hive type name such as {@code decimal(7,2)}. */
public record ResultColumn(String label, String type) {}
