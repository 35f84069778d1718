package dev.skep.engine.duckdb;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.skep.engine.builtin.DuckTypes;
import dev.skep.engine.builtin.DuckTypes.Layout;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;

/** The C API's handles for types. They are freed together, since DuckDB copies what it keeps. */
final class LogicalTypes implements AutoCloseable {
  private final Arena arena = Arena.ofConfined();
  private final List<Long> handles = new ArrayList<>();

  long of(Layout layout) {
    if (layout.id() == DuckTypes.Id.DECIMAL) {
      return own(Api.CREATE_DECIMAL_TYPE.call(layout.precision(), layout.scale()));
    }
    if (layout.id() == DuckTypes.Id.LIST) {
      return own(Api.CREATE_LIST_TYPE.call(of(layout.children().getFirst())));
    }
    if (layout.id() == DuckTypes.Id.STRUCT) {
      long[] names =
          layout.names().stream().mapToLong(name -> arena.allocateFrom(name).address()).toArray();
      return own(
          Api.CREATE_STRUCT_TYPE.call(
              arrayOf(layout.children()),
              arena.allocateFrom(JAVA_LONG, names).address(),
              names.length));
    }
    return own(Api.CREATE_LOGICAL_TYPE.call(layout.id().code));
  }

  /** The address of a C array of handles. */
  long arrayOf(List<Layout> layouts) {
    return arena.allocateFrom(JAVA_LONG, layouts.stream().mapToLong(this::of).toArray()).address();
  }

  /** Whether vectors of the type can be read by the layout. Takes over the handle. */
  boolean matches(long type, Layout layout) {
    own(type);
    if ((int) Api.GET_TYPE_ID.call(type) != layout.id().code) {
      return false;
    }
    if (layout.id() == DuckTypes.Id.DECIMAL) {
      return (byte) Api.DECIMAL_WIDTH.call(type) == layout.precision()
          && (byte) Api.DECIMAL_SCALE.call(type) == layout.scale();
    }
    if (layout.id() == DuckTypes.Id.LIST) {
      return matches(Api.LIST_TYPE_CHILD_TYPE.call(type), layout.children().getFirst());
    }
    List<Layout> fields = layout.children();
    boolean same = fields.isEmpty() || Api.STRUCT_TYPE_CHILD_COUNT.call(type) == fields.size();
    for (int i = 0; same && i < fields.size(); i++) {
      same = matches(Api.STRUCT_TYPE_CHILD_TYPE.call(type, i), fields.get(i));
    }
    return same;
  }

  @Override
  public void close() {
    handles.forEach(Api.DESTROY_LOGICAL_TYPE::destroy);
    arena.close();
  }

  private long own(long handle) {
    handles.add(handle);
    return handle;
  }

  /** The vector of a list's elements, or of one of a struct's fields. */
  static long childVector(DuckTypes.Layout layout, long vector, int index) {
    return layout.id() == DuckTypes.Id.LIST
        ? Api.LIST_VECTOR_GET_CHILD.call(vector)
        : Api.STRUCT_VECTOR_GET_CHILD.call(vector, index);
  }
}
