package dev.skep.engine.value;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Reaches the private fields of Hive's and Hadoop's classes. */
public final class Fields {
  private Fields() {}

  public static VarHandle of(Class<?> owner, String name, Class<?> type) {
    try {
      return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
          .findVarHandle(owner, name, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(owner.getName() + " lacks the field " + name, e);
    }
  }
}
