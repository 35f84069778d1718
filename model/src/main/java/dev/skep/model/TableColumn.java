package dev.skep.model;

/** A declared column. The type is a Hive type name; the comment may be empty. */
public record TableColumn(String name, String type, String comment) {}
