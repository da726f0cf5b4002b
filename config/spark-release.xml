<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.longshore</groupId>
  <artifactId>spark-release</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <description>The jars of one release of Spark. bin/install-tools sets the properties.</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_${scala}</artifactId>
      <version>${spark}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-core_${scala}</artifactId>
      <version>${spark}</version>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>avro</id>
      <dependencies>
        <dependency>
          <groupId>org.apache.spark</groupId>
          <artifactId>spark-avro_${scala}</artifactId>
          <version>${spark}</version>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>delta</id>
      <dependencies>
        <dependency>
          <groupId>io.delta</groupId>
          <artifactId>${delta.name}_${scala}</artifactId>
          <version>${delta}</version>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
