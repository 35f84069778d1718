// Skep's header for C++ functions that are written to Impala's UDF interface.
//
// It is complete in itself: there is nothing to link against. docs/native.md says how to use it.
//
// Stored libraries outlive a release, so no field here may move. The worker knows the layouts in
// dev.skep.engine.cpp.Val and CallContext.

#ifndef IMPALA_UDF_UDF_H
#define IMPALA_UDF_UDF_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// Keeps an entry point visible in a library that is built with -fvisibility=hidden.
#define IMPALA_UDF_EXPORT __attribute__((visibility("default")))

#if __cplusplus >= 201103L
#define NOEXCEPT noexcept
#else
#define NOEXCEPT
#endif

// These members stay out of the symbol table. One that appears there marks a library that was built
// against Impala's own header.
#define SKEP_LOCAL __attribute__((visibility("hidden")))

namespace impala_udf {

struct AnyVal;
struct StringVal;

// One use of a function on one thread. The worker makes it, and passes it to every call.
class FunctionContext {
 public:
  enum ImpalaVersion { v1_2, v1_3 };

  enum Type {
    INVALID_TYPE, TYPE_NULL, TYPE_BOOLEAN, TYPE_TINYINT, TYPE_SMALLINT, TYPE_INT, TYPE_BIGINT,
    TYPE_FLOAT, TYPE_DOUBLE, TYPE_TIMESTAMP, TYPE_STRING, TYPE_DATE, TYPE_FIXED_BUFFER,
    TYPE_DECIMAL, TYPE_VARCHAR, TYPE_FIXED_UDA_INTERMEDIATE, TYPE_STRUCT
  };

  enum FunctionStateScope { FRAGMENT_LOCAL, THREAD_LOCAL };

  struct TypeDesc {
    Type type;
    int precision;  // of a decimal
    int scale;      // of a decimal
    int len;        // of a fixed intermediate buffer
  };

  struct UniqueId {
    int64_t hi;
    int64_t lo;
  };

  SKEP_LOCAL ImpalaVersion version() const { return v1_3; }
  SKEP_LOCAL const char* user() const { return user_; }
  SKEP_LOCAL const char* effective_user() const { return user_; }
  SKEP_LOCAL UniqueId query_id() const { return query_id_; }

  // Fails the statement once the current call returns. The first message is the one shown.
  SKEP_LOCAL void SetError(const char* message) {
    if (!failed_) Note(message, error_);
    failed_ = 1;
  }
  SKEP_LOCAL bool has_error() const { return failed_ != 0; }
  SKEP_LOCAL const char* error_msg() const { return failed_ ? error_ : NULL; }

  // Sends the client a warning. False once this context has sent ten.
  SKEP_LOCAL bool AddWarning(const char* message) {
    if (warning_count_ == kMostWarnings) return false;
    Note(message, warnings_[warning_count_++]);
    return true;
  }

  // Memory that lasts until it is freed, or the statement ends. A failure sets the error.
  SKEP_LOCAL uint8_t* Allocate(int size) NOEXCEPT { return NewBlock(&allocations_, size); }

  template <typename T>
  SKEP_LOCAL T* Allocate() {
    return reinterpret_cast<T*>(Allocate(static_cast<int>(sizeof(T))));
  }

  SKEP_LOCAL uint8_t* Reallocate(uint8_t* old, int size) NOEXCEPT {
    if (old == NULL || size < 0) return Allocate(size);
    int64_t capacity = BlockOf(old)->capacity;
    if (size <= capacity) return old;
    // Doubling keeps a run of small appends linear.
    uint8_t* grown = NewBlock(&allocations_, size < 2 * capacity ? 2 * capacity : size);
    if (grown == NULL) return NULL;
    memcpy(grown, old, static_cast<size_t>(capacity));
    Free(old);
    return grown;
  }

  SKEP_LOCAL void Free(uint8_t* memory) NOEXCEPT {
    if (memory == NULL) return;
    Block* block = BlockOf(memory);
    *block->link = block->next;
    if (block->next != NULL) block->next->link = block->link;
    free(block);
  }

  // Skep measures the whole worker's memory, so it needs no account of other allocations.
  SKEP_LOCAL void TrackAllocation(int64_t) {}
  SKEP_LOCAL void Free(int64_t) {}

  SKEP_LOCAL void SetFunctionState(FunctionStateScope scope, void* state) { states_[scope] = state; }
  SKEP_LOCAL void* GetFunctionState(FunctionStateScope scope) const { return states_[scope]; }

  SKEP_LOCAL const TypeDesc& GetReturnType() const { return types_[0]; }
  SKEP_LOCAL const TypeDesc& GetIntermediateType() const { return types_[1]; }

  // The arguments of the SQL call, counted from 0, with each variable argument on its own.
  SKEP_LOCAL int GetNumArgs() const { return argument_count_; }
  SKEP_LOCAL const TypeDesc* GetArgType(int i) const { return Has(i) ? &types_[2 + i] : NULL; }
  SKEP_LOCAL AnyVal* GetConstantArg(int i) const { return Has(i) ? constants_[i] : NULL; }
  SKEP_LOCAL bool IsArgConstant(int i) const { return GetConstantArg(i) != NULL; }

 private:
  friend struct StringVal;

  enum { kMostWarnings = 10, kMessageBytes = 1024 };

  // Stands before each piece of memory, so that the worker can free whatever is left.
  struct __attribute__((aligned(16))) Block {
    Block* next;
    Block** link;  // what points to this block
    int64_t capacity;
  };

  FunctionContext();
  FunctionContext(const FunctionContext&);
  FunctionContext& operator=(const FunctionContext&);

  SKEP_LOCAL bool Has(int i) const { return i >= 0 && i < argument_count_; }

  SKEP_LOCAL static void Note(const char* message, char* target) {
    size_t length = 0;
    while (message != NULL && message[length] != '\0' && length < kMessageBytes - 1) {
      target[length] = message[length];
      ++length;
    }
    target[length] = '\0';
  }

  SKEP_LOCAL static Block* BlockOf(uint8_t* memory) { return reinterpret_cast<Block*>(memory) - 1; }

  SKEP_LOCAL uint8_t* NewBlock(Block** list, int64_t size) {
    void* memory = size < 0 ? NULL : malloc(sizeof(Block) + static_cast<size_t>(size));
    if (memory == NULL) {
      SetError(size < 0 ? "it asked for a negative amount of memory" : "it ran out of memory");
      return NULL;
    }
    Block* block = static_cast<Block*>(memory);
    block->next = *list;
    block->link = list;
    block->capacity = size;
    if (block->next != NULL) block->next->link = &block->next;
    *list = block;
    return reinterpret_cast<uint8_t*>(block + 1);
  }

  int32_t failed_;
  int32_t warning_count_;
  Block* results_;
  Block* allocations_;
  const TypeDesc* types_;
  AnyVal** constants_;
  const char* user_;
  UniqueId query_id_;
  void* states_[2];
  int32_t argument_count_;
  char error_[kMessageBytes];
  char warnings_[kMostWarnings][kMessageBytes];
};

// PREPARE_FN and CLOSE_FN. Each is called once for each scope.
typedef void (*UdfPrepare)(FunctionContext*, FunctionContext::FunctionStateScope);
typedef void (*UdfClose)(FunctionContext*, FunctionContext::FunctionStateScope);

// The base of all values. The other fields of a NULL mean nothing.
struct AnyVal {
  bool is_null;
  AnyVal(bool absent = false) : is_null(absent) {}
};

#define SKEP_VAL_MEMBERS(Name, same)                                             \
  static Name null() {                                                           \
    Name value;                                                                  \
    value.is_null = true;                                                        \
    return value;                                                                \
  }                                                                              \
  bool operator==(const Name& other) const {                                     \
    return is_null || other.is_null ? is_null == other.is_null : (same);         \
  }                                                                              \
  bool operator!=(const Name& other) const { return !(*this == other); }

#define SKEP_SIMPLE_VAL(Name, Held, conversion)                                  \
  struct Name : AnyVal {                                                         \
    typedef Held underlying_type_t;                                              \
    Held val;                                                                    \
    conversion Name(Held value = 0) : val(value) {}                              \
    SKEP_VAL_MEMBERS(Name, val == other.val)                                     \
  }

SKEP_SIMPLE_VAL(BooleanVal, bool, inline);
SKEP_SIMPLE_VAL(TinyIntVal, int8_t, inline);
SKEP_SIMPLE_VAL(SmallIntVal, int16_t, inline);
SKEP_SIMPLE_VAL(IntVal, int32_t, inline);
SKEP_SIMPLE_VAL(BigIntVal, int64_t, inline);
SKEP_SIMPLE_VAL(FloatVal, float, inline);
SKEP_SIMPLE_VAL(DoubleVal, double, inline);
SKEP_SIMPLE_VAL(DateVal, int32_t, explicit);  // days since 1970-01-01

struct TimestampVal : AnyVal {
  int32_t date;         // the Julian day number: 1970-01-01 is 2440588
  int64_t time_of_day;  // nanoseconds since midnight

  TimestampVal(int32_t day = 0, int64_t nanoseconds = 0) : date(day), time_of_day(nanoseconds) {}
  SKEP_VAL_MEMBERS(TimestampVal, date == other.date && time_of_day == other.time_of_day)
};

// The digits without the point. A result is read from val4 if its precision is at most 9, from val8
// if at most 18, and otherwise from val16.
struct DecimalVal : AnyVal {
  union {
    int32_t val4;
    int64_t val8;
    __int128_t val16;
  };

  DecimalVal() : val16(0) {}
  DecimalVal(int32_t digits) : val16(digits) {}
  DecimalVal(int64_t digits) : val16(digits) {}
  DecimalVal(__int128_t digits) : val16(digits) {}
  SKEP_VAL_MEMBERS(DecimalVal, val16 == other.val16)
};

// A string or binary. It points to bytes that it does not own, and that need not end in a zero.
struct StringVal : AnyVal {
  static const unsigned MAX_LENGTH = 1u << 30;

  int len;
  uint8_t* ptr;

  StringVal(uint8_t* bytes = NULL, int length = 0) : len(length), ptr(bytes) {}

  StringVal(const char* text)
      : len(static_cast<int>(strlen(text))),
        ptr(reinterpret_cast<uint8_t*>(const_cast<char*>(text))) {}

  // Room for a result, which the worker frees. A failure sets the error and gives NULL.
  SKEP_LOCAL StringVal(FunctionContext* context, int length) NOEXCEPT : len(0), ptr(NULL) {
    is_null = !Grow(context, length);
  }

  SKEP_LOCAL static StringVal CopyFrom(FunctionContext* context, const uint8_t* bytes,
                                       size_t length) NOEXCEPT {
    StringVal copy(context, static_cast<int>(length > MAX_LENGTH ? MAX_LENGTH + 1 : length));
    if (copy.len > 0) memcpy(copy.ptr, bytes, length);
    return copy;
  }

  // Cuts the string, or moves it to a longer result. A failure sets the error and changes nothing.
  SKEP_LOCAL bool Resize(FunctionContext* context, int length) NOEXCEPT {
    if (length < 0 || length > len) return Grow(context, length);
    len = length;
    return true;
  }

  SKEP_VAL_MEMBERS(StringVal, len == other.len &&
                                  (len == 0 || !memcmp(ptr, other.ptr, static_cast<size_t>(len))))

 private:
  SKEP_LOCAL bool Grow(FunctionContext* context, int length) {
    if (length > static_cast<int>(MAX_LENGTH)) {
      context->SetError("it made a string of more than 1 GiB");
      return false;
    }
    uint8_t* room = context->NewBlock(&context->results_, length);
    if (room == NULL) return false;
    if (len > 0) memcpy(room, ptr, static_cast<size_t>(len));
    ptr = room;
    len = length;
    return true;
  }
};

typedef uint8_t* BufferVal;

}  // namespace impala_udf

#undef SKEP_SIMPLE_VAL
#undef SKEP_VAL_MEMBERS
#undef SKEP_LOCAL

#endif
