package dev.longshore.format.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.io.compress.CompressionInputStream;
import org.apache.hadoop.io.compress.PassthroughCodec;

/** A fake third-party Hadoop codec, which decodes any input to the same text. */
public final class CustomCodec extends PassthroughCodec {
  @Override
  public String getDefaultExtension() {
    return ".custom";
  }

  @Override
  public CompressionInputStream createInputStream(InputStream input) throws IOException {
    input.readAllBytes();
    return super.createInputStream(new ByteArrayInputStream("decoded".getBytes(UTF_8)), null);
  }
}
