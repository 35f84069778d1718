package dev.skep.jdbc.wire;

/** What the driver asks of the server. A call travels as its name. */
public enum Call {
  /** Values: the database, then names and values of settings and variables. */
  OPEN,
  CLOSE,
  PING,
  /** Values: the SQL, then its parameters. */
  EXECUTE,
  /** Values: the SQL. Gives its columns, without running it. */
  DESCRIBE,
  /** Values: the SQL. */
  COUNT_PARAMETERS,
  /** Values: the SQL and the file's size. Fails if the upload would be refused. */
  OFFER_UPLOAD,
  /** Values: the SQL. The file's bytes follow, and are kept for that statement. */
  UPLOAD,
  /** Values: the name of a {@link Listing}, then its arguments. */
  LIST,
  FETCH,
  CANCEL,
  /** Drops a statement whose rows were not read to the end. */
  RELEASE
}
