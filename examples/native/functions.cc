// A native scalar function and a native aggregate. functions.sql creates them.
//
//   g++ -O2 -shared -fPIC -Isdk/include examples/native/functions.cc -o libfunctions.so

#include <impala_udf/udf.h>

#include <cmath>

using namespace impala_udf;

// mask_digits('card 4711') is 'card ####'.
IMPALA_UDF_EXPORT StringVal MaskDigits(FunctionContext* context, const StringVal& text) {
  if (text.is_null) return StringVal::null();
  StringVal masked = StringVal::CopyFrom(context, text.ptr, text.len);
  for (int i = 0; i < masked.len; i++) {
    if (masked.ptr[i] >= '0' && masked.ptr[i] <= '9') masked.ptr[i] = '#';
  }
  return masked;
}

// geometric_mean(x). Its state is declared as CHAR(16), so Skep provides the 16 bytes.
struct Logarithms {
  double sum;
  int64_t count;
};

static Logarithms* StateOf(const StringVal& state) {
  return reinterpret_cast<Logarithms*>(state.ptr);
}

IMPALA_UDF_EXPORT void GeometricMeanInit(FunctionContext*, StringVal* state) {
  *StateOf(*state) = Logarithms();
}

IMPALA_UDF_EXPORT void GeometricMeanUpdate(FunctionContext* context, const DoubleVal& x,
                                           StringVal* state) {
  if (x.is_null) return;
  if (x.val <= 0) {
    context->SetError("a geometric mean needs positive numbers");
    return;
  }
  StateOf(*state)->sum += std::log(x.val);
  StateOf(*state)->count++;
}

IMPALA_UDF_EXPORT void GeometricMeanMerge(FunctionContext*, const StringVal& other,
                                          StringVal* state) {
  StateOf(*state)->sum += StateOf(other)->sum;
  StateOf(*state)->count += StateOf(other)->count;
}

IMPALA_UDF_EXPORT DoubleVal GeometricMeanFinalize(FunctionContext*, const StringVal& state) {
  const Logarithms* all = StateOf(state);
  return all->count == 0 ? DoubleVal::null() : DoubleVal(std::exp(all->sum / all->count));
}
