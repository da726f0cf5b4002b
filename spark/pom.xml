<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.longshore</groupId>
    <artifactId>longshore-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>longshore-spark</artifactId>
  <description>The cloudFiles source and its SQL functions.</description>

  <dependencies>
    <dependency>
      <groupId>dev.longshore</groupId>
      <artifactId>longshore-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.longshore</groupId>
      <artifactId>longshore-hadoop</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.longshore</groupId>
      <artifactId>longshore-format</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-avro_2.13</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.longshore</groupId>
      <artifactId>longshore-core</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.longshore</groupId>
      <artifactId>longshore-format</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <!-- So that the jar also works as one of Spark's Python files. -->
        <directory>../python</directory>
        <includes>
          <include>longshore/*.py</include>
        </includes>
      </resource>
    </resources>
  </build>
</project>
