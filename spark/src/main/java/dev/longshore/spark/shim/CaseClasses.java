package dev.longshore.spark.shim;

import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Copies plan nodes, which are case classes whose constructors differ between Spark versions. */
public final class CaseClasses {
  private CaseClasses() {}

  /** Returns a copy with {@code replacement} in the field that holds the instance {@code value}. */
  @SuppressWarnings("ReferenceEquality") // Another field may hold an equal value.
  public static LogicalPlan copyWithField(LogicalPlan node, Object value, Object replacement) {
    int index =
        IntStream.range(0, node.productArity())
            .filter(i -> node.productElement(i) == value)
            .findFirst()
            .orElseThrow();
    return copyWithFieldAt(node, index, replacement);
  }

  public static LogicalPlan copyWithFieldAt(LogicalPlan node, int index, Object replacement) {
    Object[] fields =
        IntStream.range(0, node.productArity()).mapToObj(node::productElement).toArray();
    fields[index] = replacement;
    return node.makeCopy(fields);
  }
}
