package dev.longshore.format.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypePromotionTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tinyint       | smallint      | smallint
          smallint      | bigint        | bigint
          int           | double        | double
          int           | float         | double
          float         | int           | double
          float         | double        | double
          int           | decimal(6,3)  | decimal(13,3)
          tinyint       | decimal(2,1)  | decimal(11,1)
          bigint        | decimal(2,1)  | decimal(21,1)
          decimal(5,2)  | int           | decimal(12,2)
          decimal(5,2)  | decimal(5,4)  | decimal(7,4)
          date          | timestamp_ntz | timestamp_ntz
          bigint        | int           |
          bigint        | double        |
          bigint        | decimal(30,20)|
          double        | decimal(5,2)  |
          decimal(12,2) | int           |
          date          | timestamp     |
          int           | string        |
          """)
  void findWiderTypeReturnsOnlyLosslessPromotions(String column, String value, String wider) {
    assertThat(TypePromotion.findWiderType(DataType.fromDDL(column), DataType.fromDDL(value)))
        .isEqualTo(Optional.ofNullable(wider).map(DataType::fromDDL));
  }
}
