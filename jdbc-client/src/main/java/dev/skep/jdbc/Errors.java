package dev.skep.jdbc;

import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;

/** Makes the subclass of SQLException that JDBC assigns to each SQLState. */
final class Errors {
  static final String BAD_URL = "08001";
  static final String CONNECTION_CLOSED = "08003";
  static final String LINK_FAILED = "08S01";
  static final String BAD_INDEX = "07009";
  static final String PARAMETER_MISSING = "07001";
  static final String OUT_OF_RANGE = "22003";
  static final String BAD_CONVERSION = "22018";
  static final String NO_ROW = "24000";
  static final String TOO_LARGE = "54000";
  static final String CANCELLED = "HY008";
  static final String MISUSE = "HY010";
  static final String FILE_UNREADABLE = "58030";

  private Errors() {}

  static SQLException of(String sqlState, String message) {
    return of(sqlState, message, 0);
  }

  static SQLException of(String sqlState, String message, Throwable cause) {
    SQLException error = of(sqlState, message);
    error.initCause(cause);
    return error;
  }

  static SQLException of(String sqlState, String message, int code) {
    switch (sqlState.substring(0, 2)) {
      case "08":
        return new SQLNonTransientConnectionException(message, sqlState, code);
      case "0A":
        return new SQLFeatureNotSupportedException(message, sqlState, code);
      case "22":
        return new SQLDataException(message, sqlState, code);
      case "28":
        return new SQLInvalidAuthorizationSpecException(message, sqlState, code);
      case "40":
        return new SQLTransactionRollbackException(message, sqlState, code);
      case "42":
        return new SQLSyntaxErrorException(message, sqlState, code);
      default:
        return sqlState.equals("HYT00")
            ? new SQLTimeoutException(message, sqlState, code)
            : new SQLException(message, sqlState, code);
    }
  }

  static SQLException unsupported(String feature) {
    return of("0A000", "Skep's driver does not support " + feature);
  }
}
