package dev.longshore.format.shim;

import java.util.Arrays;
import java.util.Optional;

/** Looks up classes that only some Spark releases or optional libraries provide. */
public final class Reflection {
  private Reflection() {}

  /** Searches this jar's class loader, and then the context class loader for the user's jars. */
  public static Optional<Class<?>> findClass(String name) {
    for (ClassLoader loader :
        Arrays.asList(
            Reflection.class.getClassLoader(), Thread.currentThread().getContextClassLoader())) {
      try {
        return Optional.of(Class.forName(name, false, loader));
      } catch (ClassNotFoundException e) {
        // Try the next loader.
      }
    }
    return Optional.empty();
  }
}
