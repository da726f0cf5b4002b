package dev.longshore.e2e.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.format.shim.DynamicMethod;
import dev.longshore.format.shim.Spark4Only;
import java.io.IOException;
import java.lang.classfile.AttributedElement;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.FieldModel;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.FieldSource;

/** The jar links on each release of Spark, including the code that no other test reaches. */
@ParameterizedClass(name = "{0}")
@FieldSource("dev.longshore.e2e.system.SparkRelease#SUPPORTED")
class LinkageIT {
  /** Excludes relocated libraries and code that needs a cloud connector, which users add. */
  private static final Pattern CHECKED_CLASSES =
      Pattern.compile("(dev/longshore/(?!shaded|aws|azure/Abfs)|org/apache/spark/).*\\.class");

  private static final Map<String, ClassModel> CLASSES = new TreeMap<>();

  @Parameter SparkRelease release;
  private URLClassLoader loader;

  @BeforeAll
  static void parseBundle() throws IOException {
    try (JarFile bundle = new JarFile(BuildOutputs.BUNDLE.toFile())) {
      for (JarEntry entry : bundle.stream().toList()) {
        if (CHECKED_CLASSES.matcher(entry.getName()).matches()) {
          ClassModel model = ClassFile.of().parse(bundle.getInputStream(entry).readAllBytes());
          CLASSES.put(model.thisClass().asInternalName().replace('/', '.'), model);
        }
      }
    }
    assertThat(CLASSES).containsKey(DynamicMethod.class.getName());
  }

  @BeforeEach
  void createLoader() throws IOException {
    List<URL> jars = new ArrayList<>();
    for (Path jar : LocalFiles.listFiles(release.getHome().resolve("jars"))) {
      jars.add(jar.toUri().toURL());
    }
    jars.add(BuildOutputs.BUNDLE.toUri().toURL());
    if (release.getMinorVersion().equals("4.1")) {
      // The Iceberg runtime on the test's class path is built for this version.
      jars.add(Table.class.getProtectionDomain().getCodeSource().getLocation());
    }
    loader = new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }

  @AfterEach
  void closeLoader() throws IOException {
    loader.close();
  }

  @Test
  void everySymbolicReferenceResolves() {
    Set<String> reachable = new TreeSet<>(listReachableClasses());
    // The callers of the other classes check the Spark version or the class path first.
    Linker linker =
        new Linker(
            loader,
            name ->
                name.startsWith("dev.longshore.azure.Abfs")
                    || (CLASSES.containsKey(name) && !reachable.contains(name)));
    List<String> errors = new ArrayList<>();
    for (String name : reachable) {
      linker
          .findErrors(CLASSES.get(name), this::isReachable)
          .forEach(error -> errors.add(name + ": " + error));
    }
    assertThat(errors).isEmpty();
  }

  /** {@code ModulesIT} checks that there is no other reflection. */
  @Test
  void everyDynamicMethodResolves() throws ReflectiveOperationException {
    Class<?> type = loader.loadClass(DynamicMethod.class.getName());
    Map<String, Boolean> isPresent = new TreeMap<>();
    ClassLoader contextLoader = Thread.currentThread().getContextClassLoader();
    // Otherwise a missing class would be found in the Spark on the test's class path.
    Thread.currentThread().setContextClassLoader(loader);
    try {
      for (Object method : listDynamicMethods()) {
        if ((boolean) type.getMethod("isRequired").invoke(method)) {
          isPresent.put(method.toString(), (boolean) type.getMethod("isPresent").invoke(method));
        }
      }
    } finally {
      Thread.currentThread().setContextClassLoader(contextLoader);
    }
    assertThat(isPresent).isNotEmpty().doesNotContainValue(false);
  }

  private List<Object> listDynamicMethods() throws ReflectiveOperationException {
    List<Object> methods = new ArrayList<>();
    for (String name : listReachableClasses()) {
      for (FieldModel model : CLASSES.get(name).fields()) {
        if (model.fieldType().equalsString(DynamicMethod.class.descriptorString())) {
          Field field = loader.loadClass(name).getDeclaredField(model.fieldName().stringValue());
          field.setAccessible(true);
          methods.add(field.get(null));
        }
      }
    }
    return methods;
  }

  private List<String> listReachableClasses() {
    return CLASSES.keySet().stream()
        .filter(name -> release.canReadAvro() || !name.contains("Avro"))
        // A nested class is as reachable as its top-level class.
        .filter(name -> isReachable(CLASSES.get(name.replaceFirst("\\$.*", ""))))
        .filter(name -> isReachable(CLASSES.get(name)))
        .toList();
  }

  private boolean isReachable(AttributedElement element) {
    return release.isAtLeast("4.0")
        || element.findAttribute(Attributes.runtimeInvisibleAnnotations()).stream()
            .flatMap(attribute -> attribute.annotations().stream())
            .noneMatch(annotation ->
                annotation.className().equalsString(Spark4Only.class.descriptorString()));
  }
}
