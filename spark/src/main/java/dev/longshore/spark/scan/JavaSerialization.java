package dev.longshore.spark.scan;

import java.nio.ByteBuffer;
import org.apache.spark.SparkEnv;
import org.apache.spark.serializer.SerializerInstance;
import scala.reflect.ClassTag;
import scala.reflect.ClassTag$;

/** Converts RDD elements to bytes, because {@code spark.serializer} Kryo cannot handle records. */
public final class JavaSerialization {
  private JavaSerialization() {}

  public static byte[] serializeValue(Object value) {
    ByteBuffer buffer = createSerializer().serialize(value, ClassTag$.MODULE$.AnyRef());
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(bytes);
    return bytes;
  }

  @SuppressWarnings("TypeParameterUnusedInFormals") // The caller serialized the value.
  public static <T> T deserializeValue(byte[] bytes) {
    ClassTag<T> tag = ClassTag$.MODULE$.apply(Object.class);
    return createSerializer()
        .deserialize(ByteBuffer.wrap(bytes), JavaSerialization.class.getClassLoader(), tag);
  }

  private static SerializerInstance createSerializer() {
    return SparkEnv.get().closureSerializer().newInstance();
  }
}
