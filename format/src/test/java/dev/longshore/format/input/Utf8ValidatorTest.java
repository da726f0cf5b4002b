package dev.longshore.format.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class Utf8ValidatorTest {
  private static final byte[] BOUNDARY_BYTES = HexFormat.of().parseHex("417f808f909fa0bfc0c2");

  @Test
  void validEndEqualsThatOfJdkDecoder() {
    CharsetDecoder decoder = UTF_8.newDecoder();
    List<String> mismatches = new ArrayList<>();
    for (int lead = 0x80; lead <= 0xFF; lead++) {
      for (int tail = 0; tail < 1000; tail++) {
        byte[] bytes = {
          'a',
          (byte) lead,
          BOUNDARY_BYTES[tail / 100],
          BOUNDARY_BYTES[tail / 10 % 10],
          BOUNDARY_BYTES[tail % 10]
        };
        for (int length = 2; length <= bytes.length; length++) {
          ByteBuffer input = ByteBuffer.wrap(bytes, 0, length);
          decoder.reset().decode(input, CharBuffer.allocate(length), true);
          if (Utf8Validator.findValidEnd(bytes, 0, length) != input.position()) {
            mismatches.add(HexFormat.of().formatHex(bytes, 0, length));
          }
        }
      }
    }
    assertThat(mismatches).isEmpty();
  }
}
