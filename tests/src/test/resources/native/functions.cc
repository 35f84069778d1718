#include <impala_udf/udf.h>

#include <fstream>
#include <stdexcept>
#include <string>

using namespace impala_udf;

static std::string Text(const StringVal& value) {
  return std::string(reinterpret_cast<char*>(value.ptr), value.len);
}

static StringVal Result(FunctionContext* context, const std::string& text) {
  return StringVal::CopyFrom(context, reinterpret_cast<const uint8_t*>(text.data()), text.size());
}

#define SAME(Val) \
  Val Same(FunctionContext*, const Val& value) { return value; }
SAME(BooleanVal)
SAME(TinyIntVal)
SAME(SmallIntVal)
SAME(IntVal)
SAME(BigIntVal)
SAME(FloatVal)
SAME(DoubleVal)
SAME(StringVal)
SAME(DateVal)
SAME(TimestampVal)
SAME(DecimalVal)

StringVal Fields(FunctionContext* context, const BooleanVal& a, const TinyIntVal& b,
                 const SmallIntVal& c, const IntVal& d, const BigIntVal& e, const FloatVal& f,
                 const DoubleVal& g, const DateVal& h, const TimestampVal& i, const DecimalVal& j) {
  std::string text;
  for (int64_t n : {int64_t(a.val), int64_t(b.val), int64_t(c.val), int64_t(d.val), e.val,
                    int64_t(f.val * 2), int64_t(g.val * 2), int64_t(h.val), int64_t(i.date),
                    i.time_of_day, int64_t(j.val4), int64_t(context->GetArgType(9)->scale)}) {
    text += std::to_string(n) + ";";
  }
  return Result(context, text);
}

namespace bits {
TinyIntVal GetBit(FunctionContext* context, const BigIntVal& value, const IntVal& position) {
  if (value.is_null || position.is_null) return TinyIntVal::null();
  if (position.val > 63) context->SetError("there are only 64 bits");
  if (position.val < 0) context->AddWarning("a negative position");
  return TinyIntVal((value.val >> (position.val & 63)) & 1);
}
}  // namespace bits

extern "C" StringVal Join(FunctionContext* context, const StringVal& separator, int count,
                          const IntVal* numbers) {
  std::string text;
  for (int i = 0; i < count; i++) {
    text += (i ? Text(separator) : "") + (numbers[i].is_null ? "?" : std::to_string(numbers[i].val));
  }
  return Result(context, text);
}

// Keeps its constant first argument, which names a file that closing writes to.
void Open(FunctionContext* context, FunctionContext::FunctionStateScope scope) {
  if (!context->IsArgConstant(0)) return context->SetError("the path must be constant");
  context->SetFunctionState(
      scope, new std::string(Text(*static_cast<StringVal*>(context->GetConstantArg(0)))));
}

void Close(FunctionContext* context, FunctionContext::FunctionStateScope scope) {
  std::string* path = static_cast<std::string*>(context->GetFunctionState(scope));
  if (path != NULL) std::ofstream(*path, std::ios::app) << scope;
  delete path;
}

StringVal Prepared(FunctionContext* context, const StringVal&, const IntVal&) {
  bool ready = context->GetFunctionState(FunctionContext::THREAD_LOCAL) != NULL &&
               context->GetFunctionState(FunctionContext::FRAGMENT_LOCAL) != NULL;
  return Result(context, std::string(context->user()) + (ready ? " ready " : " not ready ") +
                             std::to_string(context->GetNumArgs()));
}

IntVal Misbehave(FunctionContext*, const IntVal& how) {
  if (how.val == 2) throw std::runtime_error("thrown");
  int* volatile nowhere = NULL;
  return IntVal(how.val == 1 ? *nowhere : 0);
}

void SumInit(FunctionContext*, BigIntVal* sum) { *sum = BigIntVal::null(); }
void SumMerge(FunctionContext*, const BigIntVal& other, BigIntVal* sum) {
  if (!other.is_null) *sum = BigIntVal(sum->val + other.val);
}
void SumUpdate(FunctionContext* context, const BigIntVal& value, BigIntVal* sum) {
  SumMerge(context, value, sum);
}

// All bytes of a group, in memory that the function manages. The result is their number.
void Begin(FunctionContext*, StringVal* all) { *all = StringVal(); }
void Append(FunctionContext* context, const StringVal& more, StringVal* all) {
  if (more.is_null) return;
  all->ptr = context->Reallocate(all->ptr, all->len + more.len);
  memcpy(all->ptr + all->len, more.ptr, more.len);
  all->len += more.len;
}
const StringVal Pack(FunctionContext* context, const StringVal& all) {
  StringVal packed = StringVal::CopyFrom(context, all.ptr, all.len);
  context->Free(all.ptr);
  return packed;
}
IntVal Count(FunctionContext* context, const StringVal& all) {
  context->Free(all.ptr);
  return IntVal(all.len);
}

// The greatest string, held in result memory as older aggregates do.
void greatest_init(FunctionContext*, StringVal* best) { *best = StringVal::null(); }
void greatest_update(FunctionContext* context, const StringVal& value, StringVal* best) {
  if (!value.is_null && (best->is_null || Text(value) > Text(*best))) {
    *best = Result(context, Text(value));
  }
}
void greatest_merge(FunctionContext* context, const StringVal& other, StringVal* best) {
  greatest_update(context, other, best);
}
