package dev.longshore.format.shim;

import dev.longshore.core.ErrorCode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import scala.Option;

/**
 * Adds Longshore's error classes to Spark's table of message templates, which has no extension
 * point. Formatting a class that is not in the table is an internal error of Spark.
 */
final class ErrorTemplates {
  static final String PARAMETER = "message";

  private static final String READER = "org.apache.spark.ErrorClassesJsonReader";
  private static final Class<?> SCALA_LIST = scala.collection.immutable.List.class;
  private static final DynamicMethod GET_READER =
      DynamicMethod.ofMethod("org.apache.spark.SparkThrowableHelper$", "errorReader");
  private static final DynamicMethod GET_TEMPLATES =
      DynamicMethod.ofPrivateMethod(READER, "errorInfoMap");
  private static final DynamicMethod SET_TEMPLATES =
      DynamicMethod.ofFieldSetter(READER, "errorInfoMap", scala.collection.immutable.Map.class);
  private static final DynamicMethod NEW_CLASS =
      DynamicMethod.ofConstructor(
              "org.apache.spark.ErrorInfo", SCALA_LIST, Option.class, Option.class, Option.class)
          .withMinArgumentCount(3);
  private static final DynamicMethod NEW_SUBCLASS =
      DynamicMethod.ofConstructor(
              "org.apache.spark.ErrorSubInfo", SCALA_LIST, Option.class, Option.class)
          .withMinArgumentCount(1);

  private static boolean isRegistered;

  private ErrorTemplates() {}

  /** Idempotent. A class that Spark defines keeps its template. */
  static synchronized void registerTemplates() {
    if (isRegistered) {
      return;
    }
    Object reader = GET_READER.invokeStatic();
    Map<String, Object> templates = createTemplates();
    templates.putAll(
        ScalaCollections.toMap(
            GET_TEMPLATES.<scala.collection.immutable.Map<String, Object>>invoke(reader)));
    SET_TEMPLATES.invoke(reader, ScalaCollections.toScalaMap(templates));
    isRegistered = true;
  }

  private static Map<String, Object> createTemplates() {
    Object text = ScalaCollections.toScalaList(List.of("<" + PARAMETER + ">"));
    Object none = Option.empty();
    Map<String, Object> templates = new HashMap<>();
    Map<String, Map<String, Object>> subclasses = new HashMap<>();
    for (ErrorCode code : ErrorCode.values()) {
      String[] names = code.getErrorClass().split("\\.", -1);
      if (names.length == 1) {
        templates.put(names[0], NEW_CLASS.invokeStatic(text, none, none, none));
      } else {
        subclasses
            .computeIfAbsent(names[0], name -> new HashMap<>())
            .put(names[1], NEW_SUBCLASS.invokeStatic(text, none, none));
      }
    }
    subclasses.forEach((name, members) ->
        templates.put(
            name,
            NEW_CLASS.invokeStatic(
                ScalaCollections.toScalaList(List.of()),
                Option.apply(ScalaCollections.toScalaMap(members)),
                none,
                none)));
    return templates;
  }
}
