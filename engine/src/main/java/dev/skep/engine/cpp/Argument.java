package dev.skep.engine.cpp;

import java.util.function.Supplier;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/**
 * An argument of a native call.
 *
 * @param value gives a standard writable of the type, for the current row
 */
public record Argument(TypeInfo type, boolean isConstant, Supplier<@Nullable Object> value) {}
