package io.chaintally.app;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("io.chaintally");

  @Test
  void stagesNeverImportEachOther() {
    var layers =
        layeredArchitecture()
            .consideringOnlyDependenciesInLayers()
            .layer("app")
            .definedBy("io.chaintally.app..");
    for (String stage : List.of("ingest", "topology", "sink", "api", "simnode")) {
      layers =
          layers
              .layer(stage)
              .definedBy("io.chaintally." + stage + "..")
              .whereLayer(stage)
              .mayOnlyBeAccessedByLayers("app");
    }
    layers.check(CLASSES);
  }

  @Test
  void theCoreKnowsNoChainFamily() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "..evm..",
            "..algorand..",
            "..bitcoin..",
            "..cosmos..",
            "..hathor..",
            "io.chaintally.app..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.chaintally..evm..",
            "io.chaintally..algorand..",
            "io.chaintally..bitcoin..",
            "io.chaintally..cosmos..",
            "io.chaintally..hathor..")
        .check(CLASSES);
  }
}
