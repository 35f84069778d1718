package dev.skep.server.syntax;

import org.jspecify.annotations.Nullable;

/**
 * The value of a {@code ?} in a prepared statement.
 *
 * @param value null, or a Boolean, Byte, Short, Integer, Long, Float, Double, BigDecimal, String,
 *     byte[], LocalDate or LocalDateTime, whose class gives the literal's type
 */
public record Parameter(@Nullable Object value) {}
