// Stands for a library that was built against Impala's header, which only declares these members.
namespace impala_udf {
struct FunctionContext {
  void SetError(const char*);
};
struct IntVal {
  bool is_null;
  int val;
};
}  // namespace impala_udf

int Elsewhere();

impala_udf::IntVal Seven(impala_udf::FunctionContext* context) {
  CALL;
  return {false, 7};
}
