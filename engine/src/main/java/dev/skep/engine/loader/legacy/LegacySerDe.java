package dev.skep.engine.loader.legacy;

import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.io.Writable;

/** The superclass of old SerDes that only implemented interfaces, and may go one way only. */
public abstract class LegacySerDe extends AbstractSerDe {
  @Override
  public Class<? extends Writable> getSerializedClass() {
    throw new UnsupportedOperationException(getClass().getName() + " cannot write");
  }

  @Override
  public ObjectInspector getObjectInspector() throws SerDeException {
    throw new SerDeException(getClass().getName() + " cannot read");
  }
}
