package dev.longshore.format.value;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.options.Options;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypeMergerTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          void          | boolean       | boolean             | boolean
          int           | bigint        | bigint              | bigint
          int           | float         | double              | double
          bigint        | double        | double              | double
          bigint        | float         | double              | double
          bigint        | decimal(3,2)  | decimal(22,2)       | decimal(22,2)
          int           | string        | string              | string
          double        | boolean       | string              | double
          array<int>    | array<bigint> | array<bigint>       | array<bigint>
          struct<a:int> | struct<a:double> | struct<a:double> | struct<a:double>
          """)
  void mergeTypesIsIndependentOfOrder(
      String one, String other, String textType, String storedType) {
    for (List<String> pair : List.of(List.of(one, other), List.of(other, one))) {
      DataType earlier = DataType.fromDDL(pair.get(0));
      DataType later = DataType.fromDDL(pair.get(1));
      assertThat(TypeMerger.forText(Options.NONE).mergeTypes(earlier, later).catalogString())
          .isEqualTo(textType);
      assertThat(TypeMerger.forStoredTypes(Options.NONE).mergeTypes(earlier, later).catalogString())
          .isEqualTo(storedType);
    }
  }
}
