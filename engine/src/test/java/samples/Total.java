package samples;

import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFSum;

/** Hive's own sum, under a name for which there is no native form. */
public class Total extends GenericUDAFSum {}
