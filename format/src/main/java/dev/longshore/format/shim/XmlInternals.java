package dev.longshore.format.shim;

import javax.xml.validation.Schema;
import org.apache.spark.sql.catalyst.xml.ValidatorUtil;

/** Calls into Spark's XML reader, which Spark 3.5 does not have. */
@Spark4Only
public final class XmlInternals {
  private XmlInternals() {}

  /** Loads an XSD file from the path that Spark's XML reader would resolve. */
  public static Schema loadSchema(String path) {
    return ValidatorUtil.getSchema(path);
  }
}
