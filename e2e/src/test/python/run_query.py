"""Prints the first column of a SQL query. Argument: the query."""

import sys

from pyspark.sql import SparkSession

for row in SparkSession.builder.getOrCreate().sql(sys.argv[1]).collect():
    print("RESULT", row[0])
