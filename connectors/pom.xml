<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.longshore</groupId>
    <artifactId>longshore-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>longshore-connectors</artifactId>
  <packaging>pom</packaging>
  <description>Hadoop's connectors for Azure and Google Cloud, as a user's cluster has them.</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-azure</artifactId>
      <version>${hadoop.version}</version>
      <exclusions>
        <!-- Brings an old Guava, and is needed only for WASB's client-side encryption. -->
        <exclusion>
          <groupId>com.microsoft.azure</groupId>
          <artifactId>azure-keyvault-core</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>com.google.cloud.bigdataoss</groupId>
      <artifactId>gcs-connector</artifactId>
      <version>4.0.4</version>
      <classifier>shaded</classifier>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
