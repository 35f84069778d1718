#include <impala_udf/udf.h>

// GCC makes such a static unique in the process, which must not outlast a rebuild.
inline int& Number() {
  static int number = VERSION;
  return number;
}

impala_udf::IntVal Version(impala_udf::FunctionContext*) { return Number(); }
