package dev.skep.engine.duckdb;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.skep.model.SkepException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.invoke.MethodHandle;
import java.util.Locale;

/**
 * The part of DuckDB's C API that is used, each function named without its {@code duckdb_} prefix.
 *
 * <p>Pointers and integers are all passed as {@code long}. On the supported 64-bit platforms up to
 * six of them travel in registers, where a function ignores those it does not take. So one stub
 * serves nearly every function, which keeps the start short.
 */
public enum Api {
  CREATE_CONFIG,
  SET_CONFIG,
  DESTROY_CONFIG,
  OPEN_EXT,
  CLOSE,
  CONNECT,
  DISCONNECT,
  INTERRUPT,
  CREATE_TASK_STATE,
  EXECUTE_TASKS_STATE,
  FINISH_EXECUTION,
  DESTROY_TASK_STATE,
  QUERY,
  PREPARE,
  PREPARE_ERROR,
  DESTROY_PREPARE,
  EXECUTE_PREPARED_STREAMING,
  PREPARED_STATEMENT_COLUMN_COUNT,
  PREPARED_STATEMENT_COLUMN_LOGICAL_TYPE,
  RESULT_ERROR,
  ROWS_CHANGED,
  DESTROY_RESULT,
  CREATE_LOGICAL_TYPE,
  CREATE_DECIMAL_TYPE,
  CREATE_LIST_TYPE,
  CREATE_STRUCT_TYPE,
  DESTROY_LOGICAL_TYPE,
  GET_TYPE_ID,
  DECIMAL_WIDTH,
  DECIMAL_SCALE,
  LIST_TYPE_CHILD_TYPE,
  STRUCT_TYPE_CHILD_COUNT,
  STRUCT_TYPE_CHILD_TYPE,
  CREATE_DATA_CHUNK,
  DESTROY_DATA_CHUNK,
  DATA_CHUNK_GET_SIZE,
  DATA_CHUNK_SET_SIZE,
  DATA_CHUNK_GET_VECTOR,
  VECTOR_GET_DATA,
  VECTOR_GET_VALIDITY,
  VECTOR_ENSURE_VALIDITY_WRITABLE,
  VECTOR_REFERENCE_VECTOR,
  VECTOR_COPY_SEL,
  CREATE_SELECTION_VECTOR,
  DESTROY_SELECTION_VECTOR,
  SELECTION_VECTOR_GET_DATA_PTR,
  LIST_VECTOR_GET_CHILD,
  LIST_VECTOR_GET_SIZE,
  LIST_VECTOR_SET_SIZE,
  LIST_VECTOR_RESERVE,
  STRUCT_VECTOR_GET_CHILD,
  GET_INT64,
  DESTROY_VALUE,
  CREATE_SCALAR_FUNCTION,
  DESTROY_SCALAR_FUNCTION,
  REGISTER_SCALAR_FUNCTION,
  SCALAR_FUNCTION_SET_NAME,
  SCALAR_FUNCTION_ADD_PARAMETER,
  SCALAR_FUNCTION_SET_RETURN_TYPE,
  SCALAR_FUNCTION_SET_SPECIAL_HANDLING,
  SCALAR_FUNCTION_SET_VOLATILE,
  SCALAR_FUNCTION_SET_FUNCTION,
  SCALAR_FUNCTION_SET_EXTRA_INFO,
  SCALAR_FUNCTION_GET_EXTRA_INFO,
  SCALAR_FUNCTION_SET_ERROR,
  CREATE_AGGREGATE_FUNCTION,
  DESTROY_AGGREGATE_FUNCTION,
  REGISTER_AGGREGATE_FUNCTION,
  AGGREGATE_FUNCTION_SET_NAME,
  AGGREGATE_FUNCTION_ADD_PARAMETER,
  AGGREGATE_FUNCTION_SET_RETURN_TYPE,
  AGGREGATE_FUNCTION_SET_SPECIAL_HANDLING,
  AGGREGATE_FUNCTION_SET_FUNCTIONS,
  AGGREGATE_FUNCTION_SET_DESTRUCTOR,
  AGGREGATE_FUNCTION_SET_EXTRA_INFO,
  AGGREGATE_FUNCTION_GET_EXTRA_INFO,
  AGGREGATE_FUNCTION_SET_ERROR,
  CREATE_TABLE_FUNCTION,
  DESTROY_TABLE_FUNCTION,
  REGISTER_TABLE_FUNCTION,
  TABLE_FUNCTION_SET_NAME,
  TABLE_FUNCTION_ADD_PARAMETER,
  TABLE_FUNCTION_SET_BIND,
  TABLE_FUNCTION_SET_INIT,
  TABLE_FUNCTION_SET_LOCAL_INIT,
  TABLE_FUNCTION_SET_FUNCTION,
  BIND_GET_PARAMETER,
  BIND_ADD_RESULT_COLUMN,
  BIND_SET_BIND_DATA,
  BIND_SET_CARDINALITY,
  BIND_SET_ERROR,
  INIT_GET_BIND_DATA,
  INIT_SET_INIT_DATA,
  INIT_SET_MAX_THREADS,
  INIT_SET_ERROR,
  FUNCTION_GET_INIT_DATA,
  FUNCTION_GET_LOCAL_INIT_DATA,
  FUNCTION_SET_ERROR;

  /** The most rows that a chunk holds. */
  static final int CHUNK_ROWS = 2048;

  /** A {@code duckdb_result}, which is opaque but passed by value. */
  static final MemoryLayout RESULT =
      MemoryLayout.structLayout(MemoryLayout.sequenceLayout(6, JAVA_LONG));

  private static final Linker LINKER = Linker.nativeLinker();
  private static final MethodHandle CALL =
      LINKER.downcallHandle(
          FunctionDescriptor.of(
              JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));
  private static final MethodHandle FETCH_CHUNK =
      LINKER.downcallHandle(
          NativeLibrary.find("duckdb_fetch_chunk"), FunctionDescriptor.of(JAVA_LONG, RESULT));
  private static final MethodHandle ASSIGN_STRING =
      LINKER.downcallHandle(
          NativeLibrary.find("duckdb_unsafe_vector_assign_string_element_len"),
          FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_LONG),
          Linker.Option.critical(true));

  private final long address =
      NativeLibrary.find("duckdb_" + name().toLowerCase(Locale.ROOT)).address();

  long call() {
    return call(0, 0, 0, 0, 0, 0);
  }

  long call(long a) {
    return call(a, 0, 0, 0, 0, 0);
  }

  long call(long a, long b) {
    return call(a, b, 0, 0, 0, 0);
  }

  long call(long a, long b, long c) {
    return call(a, b, c, 0, 0, 0);
  }

  /** Narrow the result to the function's own return type: the other bits mean nothing. */
  long call(long a, long b, long c, long d, long e, long f) {
    try {
      return (long) CALL.invokeExact(MemorySegment.ofAddress(address), a, b, c, d, e, f);
    } catch (Throwable thrown) {
      throw SkepException.from(thrown);
    }
  }

  /** Calls a function that takes the address of a handle and frees it. */
  void destroy(long handle) {
    try (Arena arena = Arena.ofConfined()) {
      call(arena.allocateFrom(JAVA_LONG, handle).address());
    }
  }

  /** Calls a function whose second argument is a string. */
  long call(long a, String text, long c) {
    try (Arena arena = Arena.ofConfined()) {
      return call(a, arena.allocateFrom(text).address(), c);
    }
  }

  static boolean failed(long state) {
    return (int) state != 0;
  }

  static long fetchChunk(MemorySegment result) {
    try {
      return (long) FETCH_CHUNK.invokeExact(result);
    } catch (Throwable thrown) {
      throw SkepException.from(thrown);
    }
  }

  /** Copies bytes into a vector, with no check that they are UTF-8. */
  static void assignString(long vector, long row, byte[] bytes, int start, long length) {
    try {
      ASSIGN_STRING.invokeExact(
          vector, row, MemorySegment.ofArray(bytes).asSlice(start, length), length);
    } catch (Throwable thrown) {
      throw SkepException.from(thrown);
    }
  }

  /** From 0 to 100; negative where it is not known. */
  static double progress(long connection) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment progress =
          (MemorySegment) Progress.HANDLE.invokeExact((SegmentAllocator) arena, connection);
      return progress.get(JAVA_DOUBLE, 0);
    } catch (Throwable thrown) {
      throw SkepException.from(thrown);
    }
  }

  /** Linked only once a query runs long enough to need it. */
  private static final class Progress {
    static final MethodHandle HANDLE =
        LINKER.downcallHandle(
            NativeLibrary.find("duckdb_query_progress"),
            FunctionDescriptor.of(
                MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_LONG, JAVA_LONG), JAVA_LONG));
  }
}
