package dev.longshore.spark.shim;

import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.types.StructField;
import scala.collection.Seq;

/**
 * Methods that differ on Scala 2.12 only in their return type. Implementing these beside Spark's
 * own interfaces makes javac emit both signatures.
 */
final class Scala212 {
  private Scala212() {}

  interface Format {
    Seq<StructField> metadataSchemaFields();
  }

  interface Index {
    Seq<Path> rootPaths();
  }
}
