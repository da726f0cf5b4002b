package dev.longshore.format.csv;

import static dev.longshore.format.TextReaderFixture.csv;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.format.TextReaderFixture;
import java.nio.charset.Charset;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvDialectDetectionTest {
  private static final String[] EXPECTED_ROWS = {"1|Bø|2.5|null", "2|Rome|3.0|null"};

  private final TextReaderFixture reader = csv().storedSchema("id INT, town STRING, km DOUBLE");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,town,km\n1,Bø,2.5\n2,Rome,3\n",
        "\uFEFFid,town,km\r\n1,Bø,2.5\r\n2,Rome,3",
        "id,town,km\r1,Bø,2.5\r2,Rome,3\r",
        "km,id,town\n2.5,1,Bø\n3,2,Rome\n",
        " ID , Town\u00A0,KM\n 1 ,Bø, 2.5\n2,Rome,3\n",
        "\n\nid,town,km\n\n1,Bø,2.5\n,,\n  \n2,Rome,3\n,,\n",
        "id;town;km\n1;Bø;2.5\n2;Rome;3\n",
        "sep=;\nid;town;km\n1;Bø;2.5\n2;Rome;3\n",
        "id\ttown\tkm\n1\tBø\t2.5\n2\tRome\t3\n",
        "id, town, km\n1, Bø, 2.5\n2, Rome, 3\n",
        "\"id\", \"town\", \"km\"\n1, \"Bø\", 2.5\n2, \"Rome\", 3\n",
        "id | town | km\n1  | Bø   | 2.5\n2  | Rome | 3\n",
        "id|town|km\n1|Bø|2.5\n2|Rome|3\n",
        "\uFEFF\"id\",\"town\",\"km\"\n\"1\",\"Bø\",\"2.5\"\n\"\",\"\",\"\"\n\"2\",\"Rome\",\"3\"\n",
        "id,town,km,,\n1,Bø,2.5,,\n2,Rome,3\n",
        "id,town,km\n1,Bø,2.5,\n2,Rome,3,,\n"
      })
  void everyDialectReturnsTheSameRows(String file) {
    assertThat(reader.readRows(file)).containsExactly(EXPECTED_ROWS);
    assertThat(csv().inferTypes().inferColumns(file).toLowerCase(Locale.ROOT).split(","))
        .containsExactlyInAnyOrder("id:int", "town:string", "km:double");
  }

  @Test
  void delimiterIsDetectedPerFile() {
    assertThat(reader.readRows("id;town;km\n1;Bø;2.5", "id;town;km\n", "id,town,km\n2,Rome,3"))
        .containsExactly(EXPECTED_ROWS);
  }

  @Test
  void spacesAreKeptUnlessTheHeaderHasThemAtEveryDelimiter() {
    assertThat(csv().readRows("a,b, c\n1, x , y")).containsExactly("1| x | y|null");
    assertThat(csv().readRows("a, b, c\n 1, x , \" y, z\"")).containsExactly(" 1|x | y, z|null");
    assertThat(csv().option("ignoreLeadingWhiteSpace", false).readRows("a, b\n1, x"))
        .containsExactly("1| x|null");
  }

  @Test
  void decimalCommaIsNotDetectedAsDelimiter() {
    assertThat(csv().readRows("name;km, approx\nBø;2,5\nRome;3,0"))
        .containsExactly("Bø|2,5|null", "Rome|3,0|null");
    assertThat(csv().option("header", false).readRows("Bø;2,5\nRome;3,0"))
        .containsExactly("Bø|2,5|null", "Rome|3,0|null");
  }

  @Test
  void valueInAnUnnamedTrailingColumnIsRescued() {
    String file = "id,town,\n" + "1,Oslo,\n".repeat(30) + "2,Rome,late";

    assertThat(csv().readRows(file)).endsWith("2|Rome|{\"_c2\":\"late\"}");
    assertThatThrownBy(() -> csv().evolutionMode("none").readRows(file))
        .hasMessageContaining("line 32");
  }

  @ParameterizedTest
  @ValueSource(strings = {"windows-1252", "UTF-16BE", "UTF-16LE"})
  void otherEncodingFailsWithoutTheOption(String encoding) {
    byte[] file = "id,town,km\n1,Bø,2.5\n2,Rome,3\n".getBytes(Charset.forName(encoding));

    assertThatThrownBy(() -> reader.readRows(file)).hasMessageContaining("Set the option encoding");
    assertThat(reader.option("encoding", encoding).readRows(file)).containsExactly(EXPECTED_ROWS);
  }

  @Test
  void fileWithoutRecordsReturnsNoRows() {
    assertThat(reader.readRows("", "\n", "\uFEFF", "id,town,km", "id,town,km\r\n,,\r\n")).isEmpty();
  }
}
