<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.longshore</groupId>
    <artifactId>longshore-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>longshore-table</artifactId>
  <description>The loader: the Parquet writer, table commits and row audits.</description>

  <properties>
    <spark.version>${iceberg.spark.version}</spark.version>
  </properties>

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
    <!-- On a cluster, Delta Lake's Spark package brings Kernel. -->
    <dependency>
      <groupId>io.delta</groupId>
      <artifactId>delta-kernel-api</artifactId>
      <version>${delta.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.delta</groupId>
      <artifactId>delta-kernel-defaults</artifactId>
      <version>${delta.version}</version>
      <scope>provided</scope>
    </dependency>
    <!-- It contains iceberg-core, which could not share a class path with it. -->
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-spark-runtime-4.1_2.13</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
      <version>3.55.0.0</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <version>42.7.15</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.longshore</groupId>
      <artifactId>longshore-core</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
