package dev.skep.jdbc;

import java.io.InputStream;
import java.io.Reader;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * The setters of a prepared statement that take a stream or a large object, which is read whole.
 */
abstract class StreamSetters extends SkepStatement implements PreparedStatement {
  private static final long ALL = Long.MAX_VALUE;

  StreamSetters(SkepConnection owner, int holdability) {
    super(owner, holdability);
  }

  /** Sets a parameter to null or to a value that a request can carry. */
  abstract void bind(int index, @Nullable Object value) throws SQLException;

  @Override
  public void setAsciiStream(int index, InputStream in) throws SQLException {
    setAsciiStream(index, in, ALL);
  }

  @Override
  public void setAsciiStream(int index, InputStream in, int length) throws SQLException {
    bind(index, ParameterValues.text(in, length));
  }

  @Override
  public void setAsciiStream(int index, InputStream in, long length) throws SQLException {
    bind(index, ParameterValues.text(in, length));
  }

  @Override
  public void setBinaryStream(int index, InputStream in) throws SQLException {
    setBinaryStream(index, in, ALL);
  }

  @Override
  public void setBinaryStream(int index, InputStream in, int length) throws SQLException {
    bind(index, ParameterValues.bytes(in, length));
  }

  @Override
  public void setBinaryStream(int index, InputStream in, long length) throws SQLException {
    bind(index, ParameterValues.bytes(in, length));
  }

  @Override
  public void setBlob(int index, InputStream in) throws SQLException {
    setBlob(index, in, ALL);
  }

  @Override
  public void setBlob(int index, InputStream in, long length) throws SQLException {
    bind(index, ParameterValues.bytes(in, length));
  }

  @Override
  public void setCharacterStream(int index, Reader in) throws SQLException {
    setCharacterStream(index, in, ALL);
  }

  @Override
  public void setCharacterStream(int index, Reader in, int length) throws SQLException {
    bind(index, ParameterValues.text(in, length));
  }

  @Override
  public void setCharacterStream(int index, Reader in, long length) throws SQLException {
    bind(index, ParameterValues.text(in, length));
  }

  @Override
  public void setNCharacterStream(int index, Reader in) throws SQLException {
    setNCharacterStream(index, in, ALL);
  }

  @Override
  public void setNCharacterStream(int index, Reader in, long length) throws SQLException {
    bind(index, ParameterValues.text(in, length));
  }

  @Override
  public void setClob(int index, Reader in) throws SQLException {
    setClob(index, in, ALL);
  }

  @Override
  public void setClob(int index, Reader in, long length) throws SQLException {
    bind(index, ParameterValues.text(in, length));
  }

  @Override
  public void setNClob(int index, Reader in) throws SQLException {
    setNClob(index, in, ALL);
  }

  @Override
  public void setNClob(int index, Reader in, long length) throws SQLException {
    bind(index, ParameterValues.text(in, length));
  }

  @Override
  @Deprecated
  public void setUnicodeStream(int index, InputStream in, int length) throws SQLException {
    bind(index, ParameterValues.text(in, length));
  }

  @Override
  public void setBlob(int index, Blob value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setClob(int index, Clob value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setNClob(int index, NClob value) throws SQLException {
    setObject(index, value);
  }
}
