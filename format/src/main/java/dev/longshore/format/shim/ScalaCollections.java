package dev.longshore.format.shim;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.util.CaseInsensitiveMap;
import scala.Tuple2;
import scala.collection.immutable.$colon$colon;
import scala.collection.immutable.Map$;
import scala.collection.immutable.Nil$;

/** Converts collections using only the methods that Scala 2.12 and 2.13 have in common. */
public final class ScalaCollections {
  private static final DynamicMethod UPDATED =
      DynamicMethod.ofMethod(
          "scala.collection.immutable.Map", "updated", Object.class, Object.class);

  private ScalaCollections() {}

  /** Returns a Scala list, which is a {@code Seq} in both Scala versions. */
  @SuppressWarnings("unchecked") // Nil is a list of any element type.
  public static <T> scala.collection.immutable.List<T> toScalaList(List<? extends T> items) {
    var list = (scala.collection.immutable.List<T>) (Object) Nil$.MODULE$;
    for (int i = items.size() - 1; i >= 0; i--) {
      list = new $colon$colon<>(items.get(i), list);
    }
    return list;
  }

  public static <K, V> scala.collection.immutable.Map<K, V> toScalaMap(
      Map<K, ? extends V> entries) {
    scala.collection.immutable.Map<K, V> map = Map$.MODULE$.empty();
    for (Map.Entry<K, ? extends V> entry : entries.entrySet()) {
      map = UPDATED.invoke(map, entry.getKey(), entry.getValue());
    }
    return map;
  }

  public static <T> List<T> toList(scala.collection.Iterable<T> items) {
    List<T> list = new ArrayList<>();
    for (scala.collection.Iterator<T> iterator = items.iterator(); iterator.hasNext(); ) {
      list.add(iterator.next());
    }
    return list;
  }

  public static <K, V> Map<K, V> toMap(scala.collection.Iterable<Tuple2<K, V>> entries) {
    Map<K, V> map = new LinkedHashMap<>();
    toList(entries).forEach(entry -> map.put(entry._1(), entry._2()));
    return map;
  }

  public static <T> Optional<T> toOptional(scala.Option<T> option) {
    return option.isDefined() ? Optional.of(option.get()) : Optional.empty();
  }

  /** A serializable Scala function. */
  public static <A, R> scala.Function1<A, R> toScalaFunction(SerializableFunction<A, R> body) {
    return new ScalaFunction<>(body);
  }

  /** A function that can be serialized into a task. */
  @FunctionalInterface
  public interface SerializableFunction<A, R> extends Function<A, R>, Serializable {}

  private static final class ScalaFunction<A, R> extends scala.runtime.AbstractFunction1<A, R>
      implements Serializable {
    private static final long serialVersionUID = 1L;

    private final SerializableFunction<A, R> body;

    ScalaFunction(SerializableFunction<A, R> body) {
      this.body = body;
    }

    @Override
    public R apply(A argument) {
      return body.apply(argument);
    }
  }

  /** Keeps the case of the keys, which iterating a {@link CaseInsensitiveMap} lowers. */
  public static Map<String, String> toOriginalCaseMap(
      scala.collection.immutable.Map<String, String> options) {
    return toMap(
        options instanceof CaseInsensitiveMap<String> caseInsensitiveMap
            ? caseInsensitiveMap.originalMap()
            : options);
  }
}
