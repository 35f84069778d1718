package dev.skep.jdbc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Struct;
import java.util.Map;
import org.apache.calcite.avatica.util.Cursor;
import org.joou.UByte;
import org.joou.UInteger;
import org.joou.ULong;
import org.joou.UShort;
import org.jspecify.annotations.Nullable;

/** The getters that follow from a few others, and those for types that Hive does not have. */
abstract class ScalarAccessor implements Cursor.Accessor {
  @Override
  public abstract @Nullable String getString() throws SQLException;

  @Override
  public abstract byte @Nullable [] getBytes() throws SQLException;

  @Override
  public abstract @Nullable BigDecimal getBigDecimal() throws SQLException;

  @Override
  public abstract @Nullable Object getObject() throws SQLException;

  @Override
  public @Nullable BigDecimal getBigDecimal(int scale) throws SQLException {
    BigDecimal number = getBigDecimal();
    return number == null ? null : number.setScale(scale, RoundingMode.HALF_UP);
  }

  @Override
  public float getFloat() throws SQLException {
    return (float) getDouble();
  }

  @Override
  public @Nullable Object getObject(Map<String, Class<?>> map) throws SQLException {
    return getObject();
  }

  @Override
  public @Nullable String getNString() throws SQLException {
    return getString();
  }

  @Override
  public @Nullable InputStream getBinaryStream() throws SQLException {
    byte[] bytes = getBytes();
    return bytes == null ? null : new ByteArrayInputStream(bytes);
  }

  @Override
  public @Nullable InputStream getAsciiStream() throws SQLException {
    String text = getString();
    return text == null ? null : new ByteArrayInputStream(text.getBytes(US_ASCII));
  }

  @Override
  public @Nullable Reader getCharacterStream() throws SQLException {
    String text = getString();
    return text == null ? null : new StringReader(text);
  }

  @Override
  public @Nullable Reader getNCharacterStream() throws SQLException {
    return getCharacterStream();
  }

  @Override
  public @Nullable Blob getBlob() throws SQLException {
    byte[] bytes = getBytes();
    return bytes == null ? null : new javax.sql.rowset.serial.SerialBlob(bytes);
  }

  @Override
  public @Nullable Clob getClob() throws SQLException {
    String text = getString();
    return text == null ? null : new javax.sql.rowset.serial.SerialClob(text.toCharArray());
  }

  @Override
  public Array getArray() throws SQLException {
    throw Errors.unsupported("getArray: read an array's JSON text with getString");
  }

  @Override
  public Struct getStruct() throws SQLException {
    throw Errors.unsupported("Struct: read a struct's JSON text with getString");
  }

  @Override
  public InputStream getUnicodeStream() throws SQLException {
    throw Errors.unsupported("getUnicodeStream");
  }

  @Override
  public Ref getRef() throws SQLException {
    throw Errors.unsupported("getRef");
  }

  @Override
  public URL getURL() throws SQLException {
    throw Errors.unsupported("getURL");
  }

  @Override
  public NClob getNClob() throws SQLException {
    throw Errors.unsupported("getNClob");
  }

  @Override
  public SQLXML getSQLXML() throws SQLException {
    throw Errors.unsupported("getSQLXML");
  }

  @Override
  public UByte getUByte() throws SQLException {
    throw unsigned();
  }

  @Override
  public UShort getUShort() throws SQLException {
    throw unsigned();
  }

  @Override
  public UInteger getUInt() throws SQLException {
    throw unsigned();
  }

  @Override
  public ULong getULong() throws SQLException {
    throw unsigned();
  }

  private static SQLException unsigned() {
    return Errors.unsupported("unsigned numbers");
  }
}
