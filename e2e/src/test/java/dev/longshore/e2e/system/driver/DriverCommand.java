package dev.longshore.e2e.system.driver;

import java.io.Serializable;
import org.apache.spark.sql.SparkSession;

/** An operation for a driver in another JVM. Its result must be serializable. */
@FunctionalInterface
public interface DriverCommand<T> extends Serializable {
  T run(SparkSession spark) throws Exception;
}
