package dev.skep.jdbc;

import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.sql.Types;

/** A statement's parameters. Each takes its type from the value that is bound to it. */
final class UntypedParameters implements ParameterMetaData {
  private final int count;

  UntypedParameters(int count) {
    this.count = count;
  }

  @Override
  public int getParameterCount() {
    return count;
  }

  @Override
  public int isNullable(int parameter) throws SQLException {
    return answer(parameter, parameterNullable);
  }

  @Override
  public boolean isSigned(int parameter) throws SQLException {
    return answer(parameter, false);
  }

  @Override
  public int getPrecision(int parameter) throws SQLException {
    return answer(parameter, 0);
  }

  @Override
  public int getScale(int parameter) throws SQLException {
    return answer(parameter, 0);
  }

  @Override
  public int getParameterType(int parameter) throws SQLException {
    return answer(parameter, Types.OTHER);
  }

  @Override
  public String getParameterTypeName(int parameter) throws SQLException {
    return answer(parameter, "unknown");
  }

  @Override
  public String getParameterClassName(int parameter) throws SQLException {
    return answer(parameter, Object.class.getName());
  }

  @Override
  public int getParameterMode(int parameter) throws SQLException {
    return answer(parameter, parameterModeIn);
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    if (!isWrapperFor(type)) {
      throw Errors.of(Errors.MISUSE, "This is not a " + type.getName());
    }
    return type.cast(this);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }

  private <T> T answer(int parameter, T answer) throws SQLException {
    if (parameter < 1 || parameter > count) {
      throw Errors.of(
          Errors.BAD_INDEX, "There is no parameter " + parameter + "; there are " + count);
    }
    return answer;
  }
}
