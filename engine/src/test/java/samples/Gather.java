package samples;

import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFCollectList;

/** Hive's own collect_list, under a name for which there is no native form. */
public class Gather extends GenericUDAFCollectList {}
