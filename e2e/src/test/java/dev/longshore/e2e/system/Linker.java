package dev.longshore.e2e.system;

import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.MethodModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.InterfaceMethodRefEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.MethodHandleEntry;
import java.lang.classfile.constantpool.MethodRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.instruction.ConstantInstruction.LoadConstantInstruction;
import java.lang.classfile.instruction.ExceptionCatch;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.NewReferenceArrayInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.lang.invoke.MethodType;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Resolves the symbolic references and inherited abstract methods of a class, statically. */
final class Linker {
  private final ClassLoader loader;
  private final Predicate<String> isExcluded;
  private final Map<Class<?>, Set<String>> membersByClass = new HashMap<>();

  /** References to the classes whose binary names match {@code isExcluded} are not checked. */
  Linker(ClassLoader loader, Predicate<String> isExcluded) {
    this.isExcluded = isExcluded;
    this.loader = loader;
  }

  /** Returns the missing classes, members and implementations. */
  Set<String> findErrors(ClassModel model, Predicate<MethodModel> methodFilter) {
    Set<String> errors = new TreeSet<>();
    try {
      listUnimplementedMethods(loadClass(model.thisClass())).forEach(errors::add);
    } catch (ClassNotFoundException | LinkageError e) {
      errors.add(e.toString());
    }
    model.methods().stream()
        .filter(methodFilter)
        .flatMap(method -> method.code().stream())
        .flatMap(code -> code.elementStream().flatMap(Linker::listReferences))
        .forEach(reference -> checkReference(reference, errors));
    return errors;
  }

  private static Stream<? extends PoolEntry> listReferences(CodeElement element) {
    return switch (element) {
      case InvokeInstruction invoke -> Stream.of(invoke.method());
      case FieldInstruction access -> Stream.of(access.field());
      case NewObjectInstruction creation -> Stream.of(creation.className());
      case NewReferenceArrayInstruction creation -> Stream.of(creation.componentType());
      case TypeCheckInstruction check -> Stream.of(check.type());
      case LoadConstantInstruction load -> Stream.of(load.constantEntry());
      case ExceptionCatch handler -> handler.catchType().stream();
      case InvokeDynamicInstruction invoke ->
          invoke.invokedynamic().bootstrap().arguments().stream();
      default -> Stream.empty();
    };
  }

  private void checkReference(PoolEntry reference, Set<String> errors) {
    try {
      switch (reference) {
        case ClassEntry type when !isExcluded.test(toBinaryName(type)) -> loadClass(type);
        case MethodHandleEntry handle -> checkReference(handle.reference(), errors);
        case MemberRefEntry member when !isResolvable(member) ->
            errors.add(member.owner().asInternalName() + "." + member.name() + member.type());
        default -> {}
      }
    } catch (ClassNotFoundException | LinkageError e) {
      errors.add(e.toString());
    }
  }

  private boolean isResolvable(MemberRefEntry member) {
    String ownerName = toBinaryName(member.owner());
    // The compiler has checked the JDK's API, which includes signature-polymorphic methods.
    if (ownerName.startsWith("java.") || ownerName.startsWith("[") || isExcluded.test(ownerName)) {
      return true;
    }
    try {
      Class<?> owner = loadClass(member.owner());
      // A call also fails if a class has become an interface, or the reverse.
      boolean hasOtherKind =
          owner.isInterface()
              ? member instanceof MethodRefEntry
              : member instanceof InterfaceMethodRefEntry;
      return !hasOtherKind && getMembers(owner).contains("" + member.name() + member.type());
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  private Class<?> loadClass(ClassEntry type) throws ClassNotFoundException {
    return Class.forName(toBinaryName(type), false, loader);
  }

  private static String toBinaryName(ClassEntry type) {
    return type.asInternalName().replace('/', '.');
  }

  private static Stream<String> listUnimplementedMethods(Class<?> type) {
    return Modifier.isAbstract(type.getModifiers())
        ? Stream.empty()
        : Stream.of(type.getMethods())
            .filter(method -> Modifier.isAbstract(method.getModifiers()))
            .map(method -> "does not implement " + formatSignature(method));
  }

  private static String formatSignature(Executable member) {
    return member instanceof Method method
        ? method.getName()
            + MethodType.methodType(method.getReturnType(), method.getParameterTypes())
                .descriptorString()
        : "<init>"
            + MethodType.methodType(void.class, member.getParameterTypes()).descriptorString();
  }

  /** Returns the name and descriptor of each member, including inherited members. */
  private Set<String> getMembers(Class<?> type) {
    Set<String> cached = membersByClass.get(type);
    if (cached != null) {
      return cached;
    }
    Set<String> members = new HashSet<>();
    Stream.concat(Stream.of(type.getDeclaredMethods()), Stream.of(type.getDeclaredConstructors()))
        .map(Linker::formatSignature)
        .forEach(members::add);
    Stream.of(type.getDeclaredFields())
        .forEach(field -> members.add(field.getName() + field.getType().descriptorString()));
    Class<?> superclass = type.isInterface() ? Object.class : type.getSuperclass();
    Stream.concat(Stream.ofNullable(superclass), Stream.of(type.getInterfaces()))
        .flatMap(supertype -> getMembers(supertype).stream())
        .filter(member -> !member.startsWith("<init>"))
        .forEach(members::add);
    membersByClass.put(type, members);
    return members;
  }
}
