package dev.longshore.e2e;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaStaticInitializer;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.longshore.format.shim.DynamicMethod;
import dev.longshore.format.shim.Reflection;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks the dependencies of each module, as compiled and before relocation. */
class ModulesIT {
  /**
   * The internal classes that are usable outside a shim: the interfaces that a V1 source
   * implements, and Spark's file readers and column vectors. {@code LinkageIT} checks each use.
   */
  private static final String INTERNALS_USED_AS_API =
      "(\\[L)?org\\.apache\\.spark\\.sql\\.execution\\."
          + "(streaming\\.(Source|Offset|Sink)|(datasources|vectorized)\\..*|RowToColumnConverter)";

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .importPaths(
              Stream.of(
                      "core", "hadoop", "aws", "azure", "gcp", "sftp", "format", "spark", "table",
                      "cli", "bench")
                  .map(module ->
                      Path.of(System.getProperty("longshore.root"), module, "target/classes"))
                  .toList());

  @Test
  void coreDependsOnNoEngineOrCloudSdk() {
    classes()
        .that()
        .resideInAPackage("dev.longshore.core..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "",
            "java..",
            "dev.longshore.core..",
            "dev.failsafe..",
            "org.rocksdb..",
            "org.slf4j..",
            "org.jspecify..",
            "com.fasterxml.jackson..")
        .check(CLASSES);
  }

  /** Each package is its own slice, including the root package of a module. */
  @Test
  void packagesHaveNoDependencyCycle() {
    slices().matching("dev.longshore.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @ParameterizedTest
  @CsvSource({
    "hadoop, core",
    "aws, core|hadoop",
    "azure, core|hadoop",
    "gcp, core|hadoop",
    "sftp, core|hadoop",
    "format, core|hadoop",
    "spark, core|hadoop|format",
    "table, core|hadoop|format"
  })
  void moduleDependsOnlyOnLowerModules(String module, String allowedModules) {
    noClasses()
        .that()
        .resideInAPackage("dev.longshore." + module + "..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching("dev\\.longshore\\.(?!(%s|%s)\\.).*".formatted(module, allowedModules))
        .check(CLASSES);
  }

  @Test
  void formatAndTableUseNoSparkSessionOrContext() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.longshore.format..", "dev.longshore.table..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(".*\\.(SparkSession|(Java)?SparkContext|SQLContext|SparkEnv|Dataset)\\$?")
        .check(CLASSES);
  }

  @Test
  void sparkEngineInternalsAreUsedOnlyInShims() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.longshore.format..", "dev.longshore.spark..")
        .and()
        .resideOutsideOfPackage("..shim..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(
                    "org.apache.spark.sql.classic..",
                    "org.apache.spark.sql.execution..",
                    "org.apache.spark.sql.delta..",
                    "org.apache.spark.executor..",
                    "org.apache.spark.storage..",
                    "org.apache.iceberg..")
                .and(not(nameMatching(INTERNALS_USED_AS_API))))
        .check(CLASSES);
  }

  @ParameterizedTest
  @CsvSource({
    "aws, software.amazon..",
    "azure, com.azure..",
    "gcp, com.google.api..",
    "sftp, org.apache.sshd.."
  })
  void onlyCloudModuleDependsOnItsSdk(String cloud, String sdk) {
    String module = "dev.longshore." + cloud + "..";
    noClasses()
        .that()
        .resideOutsideOfPackages(module, "dev.longshore.cli..", "dev.longshore.bench..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(module, sdk)
        .check(CLASSES);
  }

  @Test
  void storeModulesDoNotDependOnSpark() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.longshore.hadoop..",
            "dev.longshore.aws..",
            "dev.longshore.azure..",
            "dev.longshore.gcp..",
            "dev.longshore.sftp..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.spark..", "scala..", "dev.longshore.format..", "dev.longshore.spark..")
        .check(CLASSES);
  }

  @Test
  void reflectionIsUsedOnlyInShims() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.longshore.format..", "dev.longshore.spark..")
        .and()
        .resideOutsideOfPackage("..shim..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("java.lang.reflect..")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(DynamicMethod.class, Reflection.class)
        .check(CLASSES);
  }

  /** {@code LinkageIT} finds reflective calls by reading static fields. */
  @Test
  void reflectiveCallsAreDeclaredAsDynamicMethodConstants() {
    noClasses()
        .that()
        .resideInAPackage("..shim..")
        .and()
        .doNotBelongToAnyOf(DynamicMethod.class)
        .should()
        .dependOnClassesThat()
        .haveNameMatching("java\\.lang\\.(reflect\\.(Field|Constructor)|invoke\\.MethodHandle)")
        .orShould()
        .callMethod(Method.class, "invoke", Object.class, Object[].class)
        .check(CLASSES);
    assertThat(CLASSES.stream().flatMap(type -> type.getMethodCallsFromSelf().stream()))
        .filteredOn(call -> call.getTarget().getRawReturnType().isEquivalentTo(DynamicMethod.class))
        .extracting(JavaMethodCall::getOrigin)
        .isNotEmpty()
        .allMatch(origin ->
            origin instanceof JavaStaticInitializer
                || origin.getRawReturnType().isEquivalentTo(DynamicMethod.class));
  }

  @Test
  void manualNamesEachClassOfThePublicPackage() throws IOException {
    String page = Files.readString(Path.of(System.getProperty("longshore.root"), "docs/api.md"));
    assertThat(CLASSES.getPackage("dev.longshore.spark").getClasses())
        .filteredOn(
            type -> type.isTopLevelClass() && type.getModifiers().contains(JavaModifier.PUBLIC))
        .isNotEmpty()
        .allSatisfy(type -> assertThat(page).contains(type.getSimpleName()));
  }

  /** The feed suite drives 50 streams without Spark, whose queries would saturate two cores. */
  @Test
  void benchmarkUsesOnlyPublicApiExceptForTheFeed() {
    noClasses()
        .that()
        .resideInAPackage("dev.longshore.bench..")
        .and()
        .haveNameNotMatching(".*\\.(FeedSuite|DelayedStore)\\b.*")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "dev.longshore.core..",
            "dev.longshore.hadoop..",
            "dev.longshore.aws..",
            "dev.longshore.spark.*..")
        .check(CLASSES);
  }
}
