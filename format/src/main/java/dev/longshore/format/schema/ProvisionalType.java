package dev.longshore.format.schema;

import dev.longshore.core.options.Option;
import java.io.Serializable;
import java.util.Optional;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A placeholder in a sampled schema for a scalar type that depends on all files, such as a date
 * whose order of day and month only one file shows. It never reaches Spark.
 */
public abstract class ProvisionalType extends DataType implements Serializable {
  private static final long serialVersionUID = 1L;

  /**
   * Why a field is a {@code STRING} although the user probably expects another type.
   *
   * @param reason a clause that continues "the value ..."
   * @param remedy a sentence that names {@code option}
   */
  public record Finding(ExampleValue example, String reason, Option<?> option, String remedy) {}

  protected ProvisionalType() {}

  /** Replaces every provisional type, and stores the detected formats in the fields' metadata. */
  public static StructType resolveTypes(StructType sample) {
    return StructTypes.transformFields(sample, ProvisionalType::resolveField);
  }

  public abstract DataType resolveType();

  /** Whether further values that the resolved type reads exactly cannot change the result. */
  public abstract boolean isStable();

  /** The {@link FieldMetadata} that the resolved type is read with. */
  public abstract Metadata resolveMetadata();

  /**
   * Returns what the user should be told about this field, if anything.
   *
   * @param hintPath the field's path in the syntax of schema hints
   */
  public abstract Optional<Finding> createFinding(String hintPath);

  @Override
  public final int defaultSize() {
    return 0;
  }

  @Override
  public final DataType asNullable() {
    return this;
  }

  private static StructField resolveField(StructField field) {
    DataType element = field.dataType();
    int arrayDepth = 0;
    for (; element instanceof ArrayType array; arrayDepth++) {
      element = array.elementType();
    }
    if (!(element instanceof ProvisionalType provisional)) {
      return field;
    }
    DataType type = provisional.resolveType();
    for (int level = 0; level < arrayDepth; level++) {
      type = new ArrayType(type, true);
    }
    return new StructField(field.name(), type, true, provisional.resolveMetadata());
  }
}
