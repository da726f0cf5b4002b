package dev.longshore.format.value;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.format.schema.ColumnLimit;
import dev.longshore.format.schema.StructTypes;
import dev.longshore.format.schema.TypePromotion;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Merges the types that samples show for one field, for every format. The result depends on the
 * format only where no type represents both.
 */
public final class TypeMerger {
  /** A format's own rule for two different types, neither of which is the null type. */
  @FunctionalInterface
  public interface ConflictResolver {
    /** Returns the merged type, or null to apply the common rules. */
    @Nullable DataType resolveConflict(TypeMerger merger, DataType earlier, DataType later);
  }

  private final int maxFields;
  private final boolean isText;
  private final ConflictResolver conflictResolver;

  private TypeMerger(int maxFields, boolean isText, ConflictResolver conflictResolver) {
    this.maxFields = maxFields;
    this.isText = isText;
    this.conflictResolver = conflictResolver;
  }

  /** For JSON, CSV and XML, where {@code STRING} can hold any value. */
  public static TypeMerger forText(Options options) {
    return new TypeMerger(options.get(FormatOptions.MAX_COLUMNS), true, (merger, a, b) -> null);
  }

  /**
   * For files that store their types. In a conflict {@code STRING} wins, then {@code DOUBLE}, then
   * the later type, and the reader rescues the values that the result cannot represent.
   */
  public static TypeMerger forStoredTypes(Options options) {
    return new TypeMerger(options.get(FormatOptions.MAX_COLUMNS), false, (merger, a, b) -> null);
  }

  public TypeMerger withConflictResolver(ConflictResolver resolver) {
    return new TypeMerger(maxFields, isText, resolver);
  }

  /** Merges top-level columns, and throws if the result exceeds {@code maxColumns}. */
  public StructType mergeColumns(StructType earlier, StructType later) {
    StructType merged = mergeStructs(earlier, later);
    if (merged.size() > maxFields) {
      throw ColumnLimit.createError("The schema", maxFields);
    }
    return merged;
  }

  /** The fields of both structs, those of {@code earlier} first. */
  public StructType mergeStructs(StructType earlier, StructType later) {
    Map<String, StructField> fields = new LinkedHashMap<>();
    for (StructField field : StructTypes.concatFields(earlier, later).fields()) {
      fields.merge(
          field.name(),
          field,
          (first, next) ->
              StructTypes.withType(first, mergeTypes(first.dataType(), next.dataType())));
    }
    return StructTypes.of(fields.values());
  }

  public DataType mergeTypes(DataType earlier, DataType later) {
    if (later instanceof NullType) {
      return earlier;
    } else if (earlier instanceof NullType) {
      return later;
    } else if (earlier instanceof ScalarSample one && later instanceof ScalarSample other) {
      return one.mergeSample(other);
    } else if (earlier.equals(later)) {
      return earlier;
    }
    DataType resolved = conflictResolver.resolveConflict(this, earlier, later);
    return resolved != null
        ? resolved
        : mergeDifferentTypes(resolveSample(earlier), resolveSample(later));
  }

  /** If no type represents both, this is {@code DOUBLE}, and inexact values are rescued. */
  static DataType mergeNumericTypes(DataType one, DataType other) {
    return findCommonType(one, other).orElse(DataTypes.DoubleType);
  }

  private DataType mergeDifferentTypes(DataType earlier, DataType later) {
    if (earlier instanceof StructType one && later instanceof StructType other) {
      // The names are probably data, such as IDs. A string is lossless, and a hint can make it a
      // map.
      StructType merged = mergeStructs(one, other);
      return isText && merged.size() > maxFields ? DataTypes.StringType : merged;
    } else if (earlier instanceof ArrayType one && later instanceof ArrayType other) {
      return new ArrayType(mergeTypes(one.elementType(), other.elementType()), true);
    } else if (earlier instanceof MapType one && later instanceof MapType other) {
      return new MapType(
          mergeTypes(one.keyType(), other.keyType()),
          mergeTypes(one.valueType(), other.valueType()),
          true);
    } else if (isText && earlier instanceof NumericType && later instanceof NumericType) {
      return mergeNumericTypes(earlier, later);
    } else if (isText) {
      return earlier.equals(later) ? earlier : DataTypes.StringType;
    }
    return findCommonType(earlier, later).orElseGet(() -> chooseStoredType(earlier, later));
  }

  private static DataType chooseStoredType(DataType earlier, DataType later) {
    if (earlier instanceof StringType || later instanceof StringType) {
      return DataTypes.StringType;
    }
    boolean hasFloatingPoint =
        earlier instanceof DoubleType
            || later instanceof DoubleType
            || (earlier instanceof FloatType && later instanceof NumericType)
            || (later instanceof FloatType && earlier instanceof NumericType);
    return hasFloatingPoint ? DataTypes.DoubleType : later;
  }

  private static Optional<DataType> findCommonType(DataType one, DataType other) {
    return one.equals(other) || TypePromotion.canPromote(other, one)
        ? Optional.of(one)
        : TypePromotion.findWiderType(one, other);
  }

  private static DataType resolveSample(DataType type) {
    return type instanceof ScalarSample sample ? sample.resolveType() : type;
  }
}
