"""Local PySpark with Arrow on: a statement per line in, a line with its time and answer out."""

import os
import sys
import time

from pyspark.sql import SparkSession
from pyspark.sql.functions import pandas_udf, udf

import functions

cores = len(os.sched_getaffinity(0))
spark = (
    SparkSession.builder.master("local[%d]" % cores)
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.driver.memory", "6g")
    .config("spark.ui.enabled", False)
    .config("spark.log.level", "ERROR")
    .config("spark.sql.shuffle.partitions", cores)
    .config("spark.sql.ansi.enabled", False)
    .getOrCreate()
)
spark.udf.register("py_score", udf(functions.score, "double", useArrow=True))
spark.udf.register("py_strip", udf(functions.strip, "string", useArrow=True))
spark.udf.register("pd_score", pandas_udf(functions.scores, "double"))
spark.udf.register("pd_strip", pandas_udf(functions.strips, "string"))

for sql in sys.stdin:
    start = time.perf_counter_ns()
    rows = spark.sql(sql).collect()
    numbers = sum(value for row in rows for value in row if isinstance(value, (int, float)))
    print("answer", time.perf_counter_ns() - start, len(rows), numbers, 0, flush=True)
