// The path under which sources from Impala's own tree include the interface.
#include "../impala_udf/udf.h"
