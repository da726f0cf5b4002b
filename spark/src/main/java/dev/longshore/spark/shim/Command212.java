package dev.longshore.spark.shim;

import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.Enumeration;
import scala.collection.Seq;

/** The methods of a command as Scala 2.12 declares them; see {@link Scala212}. */
interface Command212 {
  Seq<Row> run(SparkSession spark);

  Seq<Attribute> output();

  Seq<LogicalPlan> children();

  Seq<Enumeration.Value> nodePatterns();
}
