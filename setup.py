"""Builds the jar with Maven and adds it to the wheel. LONGSHORE_JAR names a jar to use instead."""

import os
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from setuptools import setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).parent
JAR_NAME = "longshore-bundle.jar"


def build_jar() -> Path:
    maven = shutil.which("mvn")
    if maven is None:
        raise SystemExit(
            "Building Longshore requires JDK 25 and Maven 3.10, but mvn is not on PATH. "
            "Install them, or install a built wheel."
        )
    arguments = ["-B", "-q", "-DskipTests", "-pl", "bundle", "-am", "package"]
    subprocess.run([maven, *arguments], cwd=ROOT, check=True)
    return ROOT / "bundle/target" / JAR_NAME


class BuildWithJar(build_py):
    def run(self) -> None:
        super().run()
        jar = os.environ.get("LONGSHORE_JAR") or build_jar()
        shutil.copyfile(jar, Path(self.build_lib, "longshore", JAR_NAME))


setup(
    version=ElementTree.parse(ROOT / "pom.xml").findtext("{*}version"),
    cmdclass={"build_py": BuildWithJar},
)
