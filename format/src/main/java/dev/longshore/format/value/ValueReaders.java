package dev.longshore.format.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.format.input.ByteSearch;
import dev.longshore.format.schema.FieldMetadata;
import dev.longshore.format.schema.TypePromotion;
import dev.longshore.format.value.ValueSettings.Conversion;
import java.text.ParseException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.util.IntervalUtils;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Creates the reader for each scalar type. An instance and its readers are not thread-safe. */
public final class ValueReaders {
  private static final long TRUE = ByteSearch.readWord("true".getBytes(UTF_8), 0);
  private static final long FALSE = ByteSearch.readWord("false".getBytes(UTF_8), 0);
  private static final long LOWER_CASE_BITS = 0x2020202020202020L;
  private static final int MAX_NAME_LENGTH = 100;

  /** A Spark parser, which throws on invalid text. */
  @FunctionalInterface
  interface SparkParser {
    long parse(String text) throws ParseException;
  }

  private final ValueSettings settings;
  private final Map<String, Double> namedNumbers;
  private final Conversion conversion;
  private final boolean isInsideHint;
  private final @Nullable String datePattern;
  private final NumberNotation notation;
  private final NumberNotation decimalNotation;

  /** The readers that {@link #canRead} has used, and the vector that they write to. */
  private final Map<DataType, ValueReader> probeReaders = new HashMap<>();

  private @Nullable MutableColumnVector probeVector;

  /**
   * Creates readers for one format. Use {@link #forField} to read a field of the schema.
   *
   * @param namedNumbers the format's names of infinity and not-a-number
   */
  public ValueReaders(ValueSettings settings, Map<String, Double> namedNumbers) {
    this(
        settings,
        namedNumbers,
        relaxConversion(settings),
        false,
        null,
        findLocaleNotation(settings));
  }

  private ValueReaders(
      ValueSettings settings,
      Map<String, Double> namedNumbers,
      Conversion conversion,
      boolean isInsideHint,
      @Nullable String datePattern,
      @Nullable NumberNotation notation) {
    this.settings = settings;
    this.namedNumbers = namedNumbers;
    this.conversion = conversion;
    this.isInsideHint = isInsideHint;
    this.datePattern = datePattern;
    this.notation = notation == null ? NumberNotation.PLAIN : notation;
    this.decimalNotation = notation == null ? NumberNotation.DEFAULT_DECIMAL : notation;
  }

  /** The type in which values of {@code type} are stored. */
  public static DataType getPhysicalType(DataType type) {
    return type instanceof UserDefinedType<?> defined ? getPhysicalType(defined.sqlType()) : type;
  }

  /**
   * The readers for a column, or for a field nested in this instance's field. They apply the
   * formats that inference stored, and accept only exact values unless the user chose the type.
   */
  public ValueReaders forField(StructField field) {
    boolean isHinted = isInsideHint || FieldMetadata.isHinted(field);
    NumberNotation localeNotation = findLocaleNotation(settings);
    // A hint together with the locale option overrides a stored notation.
    NumberNotation fieldNotation =
        FieldMetadata.findString(field, FieldMetadata.NUMBER_FORMAT)
            .filter(name -> !isHinted || localeNotation == null)
            .map(NumberNotation::fromStoredName)
            .orElse(localeNotation);
    return new ValueReaders(
        settings,
        namedNumbers,
        isHinted ? relaxConversion(settings) : settings.conversion(),
        isHinted,
        FieldMetadata.findString(field, FieldMetadata.DATE_FORMAT).orElse(null),
        fieldNotation);
  }

  /** The same readers for numbers that are plain in every locale, as JSON numbers are. */
  public ValueReaders withPlainNumbers() {
    return new ValueReaders(
        settings, namedNumbers, conversion, isInsideHint, datePattern, NumberNotation.PLAIN);
  }

  /** Whether inference chose the type, so that a conversion must not interpret or drop anything. */
  public boolean isExact() {
    return conversion == Conversion.EXACT;
  }

  /** The reader for {@code type}. Throws if text formats cannot represent that type. */
  public ValueReader createReader(DataType type) {
    if (type instanceof StringType || type instanceof BinaryType) {
      return (text, from, to, column, row) -> {
        column.setBytes(row, text, from, to);
        return true;
      };
    } else if (type instanceof NumericType numeric) {
      ValueReader reader = getNotation(type).adaptReader(createPlainNumberReader(numeric));
      return type instanceof DoubleType || type instanceof FloatType
          ? addNamedNumbers(reader)
          : reader;
    } else if (type instanceof BooleanType) {
      return ValueReaders::readBoolean;
    } else if (type instanceof NullType) {
      return (text, from, to, column, row) -> false;
    }
    return createTemporalReader(type);
  }

  /** The reader for numbers in plain notation only, without names such as {@code NaN}. */
  public NumberReader createPlainNumberReader(NumericType type) {
    return new NumberReader(type, conversion);
  }

  /** The type to which a numeric column must widen for this text; empty if it fits or never can. */
  public Optional<DataType> findWiderType(DataType column, byte[] text, int from, int to) {
    if (!(column instanceof NumericType) || canRead(column, text, from, to)) {
      return Optional.empty();
    }
    NumberParser parser = new NumberParser();
    byte[] plain = getNotation(column).toPlainText(text, from, to);
    if (plain == null || !parser.parse(plain, 0, plain.length) || parser.hasRedundantPrefix()) {
      return Optional.empty();
    }
    NumericRange range = NumericRange.EMPTY.addNumber(parser, plain, 0, plain.length);
    Optional<DataType> widerDecimal =
        range.toNarrowestDecimal().flatMap(decimal -> TypePromotion.findWiderType(column, decimal));
    return column instanceof DecimalType
        ? widerDecimal
        : TypePromotion.findWiderType(column, range.toType(DataTypes.IntegerType, false))
            .filter(wider -> !(wider instanceof DecimalType))
            .or(() -> widerDecimal);
  }

  boolean canRead(DataType type, byte[] text, int from, int to) {
    if (probeVector == null) {
      probeVector = new MutableColumnVector(DataTypes.BinaryType, () -> 0);
    }
    probeVector.reset();
    return probeReaders
        .computeIfAbsent(type, this::createReader)
        .read(text, from, to, probeVector, 0);
  }

  ValueSettings getSettings() {
    return settings;
  }

  NumberNotation getNotation(DataType type) {
    return type instanceof DecimalType ? decimalNotation : notation;
  }

  @Nullable Double findNamedNumber(byte[] text, int from, int to) {
    return to - from > MAX_NAME_LENGTH
        ? null
        : namedNumbers.get(new String(text, from, to - from, UTF_8));
  }

  static boolean isBoolean(byte[] text, int from, int to) {
    int length = to - from;
    long word =
        (ByteSearch.readWord(text, from) | LOWER_CASE_BITS) & ~(-1L << (length * Byte.SIZE));
    // Arithmetic in place of a branch, because true and false alternate unpredictably.
    int falseCount = length - "true".length();
    return (falseCount & ~1) == 0 && word == TRUE + falseCount * (FALSE - TRUE);
  }

  static ValueReader adaptSparkParser(SparkParser parser) {
    return (text, from, to, column, row) -> {
      try {
        column.setLong(row, parser.parse(new String(text, from, to - from, UTF_8)));
        return true;
      } catch (ParseException | RuntimeException e) {
        return false;
      }
    };
  }

  private ValueReader createTemporalReader(DataType type) {
    DateTimeReaders dateTimeReaders = new DateTimeReaders(settings, conversion, datePattern);
    if (type instanceof DateType) {
      return dateTimeReaders.createDateReader();
    } else if (type instanceof TimestampType) {
      return dateTimeReaders.createTimestampReader();
    } else if (type instanceof TimestampNTZType) {
      return dateTimeReaders.createLocalTimestampReader();
    } else if (type instanceof YearMonthIntervalType months) {
      return adaptSparkParser(text ->
          IntervalUtils.castStringToYMInterval(
              UTF8String.fromString(text), months.startField(), months.endField()));
    } else if (type instanceof DayTimeIntervalType days) {
      return adaptSparkParser(text ->
          IntervalUtils.castStringToDTInterval(
              UTF8String.fromString(text), days.startField(), days.endField()));
    }
    throw new CloudFilesException(
        ErrorCode.UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE,
        "Cannot read %s from text in this format. Read the column as STRING, then convert it."
            .formatted(type.sql()));
  }

  private ValueReader addNamedNumbers(ValueReader reader) {
    return (text, from, to, column, row) -> {
      if (reader.read(text, from, to, column, row)) {
        return true;
      }
      Double named = findNamedNumber(text, from, to);
      if (named != null) {
        column.setDouble(row, named);
      }
      return named != null;
    };
  }

  private static boolean readBoolean(
      byte[] text, int from, int to, MutableColumnVector column, int row) {
    boolean isBoolean = isBoolean(text, from, to);
    if (isBoolean) {
      column.setLong(row, "false".length() - (to - from));
    }
    return isBoolean;
  }

  /** The conversion for a type that the user chose. */
  private static Conversion relaxConversion(ValueSettings settings) {
    return settings.conversion() == Conversion.EXACT ? Conversion.DECLARED : settings.conversion();
  }

  private static @Nullable NumberNotation findLocaleNotation(ValueSettings settings) {
    return settings.options().find(FormatOptions.LOCALE).map(NumberNotation::of).orElse(null);
  }
}
