package dev.longshore.format.shim;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A member of Spark that is bound by reflection, because its class or signature differs between
 * releases. Declare each as a static field in a {@code shim} package, where the linkage test finds
 * it and resolves it against every release. Resolution is lazy and cached.
 */
@SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The caller knows the type.
public final class DynamicMethod {
  private enum Kind {
    METHOD,
    PRIVATE_METHOD,
    CONSTRUCTOR,
    FIELD_SETTER
  }

  private record Signature(Kind kind, String className, String name, List<Class<?>> types) {}

  private interface Invoker {
    @Nullable Object invoke(@Nullable Object target, @Nullable Object[] arguments)
        throws ReflectiveOperationException;
  }

  private final Signature signature;
  private final int minArgumentCount;
  private final BooleanSupplier condition;
  private volatile @Nullable Invoker invoker;

  private DynamicMethod(Signature signature, int minArgumentCount, BooleanSupplier condition) {
    this.signature = signature;
    this.minArgumentCount = minArgumentCount;
    this.condition = condition;
  }

  /** A public method. The class of a Scala {@code object} has a name that ends with {@code $}. */
  public static DynamicMethod ofMethod(String className, String name, Class<?>... argumentTypes) {
    return of(new Signature(Kind.METHOD, className, name, List.of(argumentTypes)));
  }

  /** A method of any visibility that the class itself declares. */
  public static DynamicMethod ofPrivateMethod(
      String className, String name, Class<?>... argumentTypes) {
    return of(new Signature(Kind.PRIVATE_METHOD, className, name, List.of(argumentTypes)));
  }

  public static DynamicMethod ofConstructor(String className, Class<?>... argumentTypes) {
    return of(new Signature(Kind.CONSTRUCTOR, className, "<init>", List.of(argumentTypes)));
  }

  /** An assignment to an instance field, which may be private and final. */
  public static DynamicMethod ofFieldSetter(String className, String name, Class<?> valueType) {
    return of(new Signature(Kind.FIELD_SETTER, className, name, List.of(valueType)));
  }

  private static DynamicMethod of(Signature signature) {
    return new DynamicMethod(signature, signature.types.size(), () -> true);
  }

  /**
   * Drops the trailing arguments, down to {@code count}, that the running release does not take.
   */
  public DynamicMethod withMinArgumentCount(int count) {
    return new DynamicMethod(signature, count, condition);
  }

  /** Declares that the member has to exist only where {@code isRequired} returns true. */
  public DynamicMethod onlyIf(BooleanSupplier isRequired) {
    return new DynamicMethod(signature, minArgumentCount, isRequired);
  }

  public boolean isRequired() {
    return condition.getAsBoolean();
  }

  public boolean isPresent() {
    return findInvoker().isPresent();
  }

  /** Rethrows what the member throws, and an {@link IOException} as an unchecked one. */
  public <T> T invoke(@Nullable Object target, @Nullable Object... arguments) {
    Invoker resolved =
        findInvoker().orElseThrow(() -> SparkVersion.createMissingMemberError(toString()));
    try {
      return castResult(resolved.invoke(target, arguments));
    } catch (InvocationTargetException e) {
      if (e.getTargetException() instanceof IOException cause) {
        throw new UncheckedIOException(cause);
      }
      throw DynamicMethod.<RuntimeException>throwUnchecked(e.getTargetException());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot invoke " + this, e);
    }
  }

  /** Invokes a constructor, a static method, or a method of a Scala {@code object}. */
  public <T> T invokeStatic(@Nullable Object... arguments) {
    return invoke(null, arguments);
  }

  /** Passes a proxy's call on to {@code target}, and rethrows what that throws. */
  public static Object forwardCall(Method method, Object target, Object[] arguments)
      throws IllegalAccessException {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw DynamicMethod.<RuntimeException>throwUnchecked(e.getTargetException());
    }
  }

  private Optional<Invoker> findInvoker() {
    if (invoker == null) {
      invoker = Reflection.findClass(signature.className).flatMap(this::resolveIn).orElse(null);
    }
    return Optional.ofNullable(invoker);
  }

  private Optional<Invoker> resolveIn(Class<?> type) {
    return switch (signature.kind) {
      case METHOD -> findMethod(type, type.getMethods());
      case PRIVATE_METHOD -> findMethod(type, type.getDeclaredMethods());
      case CONSTRUCTOR ->
          findOverload(Stream.of(type.getConstructors())).map(DynamicMethod::bindConstructor);
      case FIELD_SETTER ->
          Stream.of(type.getDeclaredFields())
              .filter(field -> field.getName().equals(signature.name))
              .filter(field -> isCompatible(field.getType(), signature.types.get(0)))
              .findFirst()
              .map(DynamicMethod::bindField);
    };
  }

  private Optional<Invoker> findMethod(Class<?> type, Method[] methods) {
    return findOverload(
            Stream.of(methods).filter(method -> method.getName().equals(signature.name)))
        .map(method -> bindMethod(type, method));
  }

  private <E extends Executable> Optional<E> findOverload(Stream<E> overloads) {
    return overloads
        .filter(overload -> acceptsArguments(overload.getParameterTypes()))
        .max(Comparator.comparingInt(Executable::getParameterCount));
  }

  private boolean acceptsArguments(Class<?>[] parameters) {
    return parameters.length >= minArgumentCount
        && parameters.length <= signature.types.size()
        && IntStream.range(0, parameters.length)
            .allMatch(i -> isCompatible(parameters[i], signature.types.get(i)));
  }

  /** An argument may be declared as a supertype where the parameter's type cannot be named. */
  private static boolean isCompatible(Class<?> parameterType, Class<?> argumentType) {
    Class<?> parameter = MethodType.methodType(parameterType).wrap().returnType();
    Class<?> argument = MethodType.methodType(argumentType).wrap().returnType();
    return parameter.isAssignableFrom(argument) || argument.isAssignableFrom(parameter);
  }

  private static Invoker bindMethod(Class<?> type, Method method) {
    method.trySetAccessible();
    boolean isScalaObject = type.getName().endsWith("$");
    return (target, arguments) ->
        method.invoke(
            isScalaObject ? type.getField("MODULE$").get(null) : target,
            Arrays.copyOf(arguments, method.getParameterCount()));
  }

  private static Invoker bindConstructor(Constructor<?> constructor) {
    return (target, arguments) ->
        constructor.newInstance(Arrays.copyOf(arguments, constructor.getParameterCount()));
  }

  private static Invoker bindField(Field field) {
    field.setAccessible(true);
    return (target, arguments) -> {
      field.set(target, arguments[0]);
      return null;
    };
  }

  @SuppressWarnings("NullAway") // Null only for void members, whose result is not used.
  private static <T> T castResult(@Nullable Object result) {
    return (T) result;
  }

  /** Scala code throws checked exceptions without declaring them. */
  private static <E extends Throwable> E throwUnchecked(Throwable failure) throws E {
    throw (E) failure;
  }

  @Override
  public String toString() {
    List<String> types = signature.types.stream().map(Class::getSimpleName).toList();
    return "%s.%s(%s)".formatted(signature.className, signature.name, String.join(", ", types));
  }
}
