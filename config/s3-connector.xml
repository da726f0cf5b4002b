<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.longshore</groupId>
  <artifactId>s3-connector</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <description>
    One release of hadoop-aws, with single modules of its SDK in place of the bundle.
    bin/install-tools sets the properties.
  </description>

  <dependencies>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-aws</artifactId>
      <version>${hadoop}</version>
      <exclusions>
        <exclusion><groupId>com.amazonaws</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>software.amazon.awssdk</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>v1</id>
      <dependencies>
        <dependency><groupId>com.amazonaws</groupId><artifactId>aws-java-sdk-s3</artifactId><version>${sdk}</version></dependency>
        <dependency><groupId>com.amazonaws</groupId><artifactId>aws-java-sdk-dynamodb</artifactId><version>${sdk}</version></dependency>
      </dependencies>
    </profile>
    <profile>
      <id>v2</id>
      <dependencies>
        <dependency><groupId>software.amazon.awssdk</groupId><artifactId>s3-transfer-manager</artifactId><version>${sdk}</version></dependency>
        <dependency><groupId>software.amazon.awssdk</groupId><artifactId>sqs</artifactId><version>${sdk}</version></dependency>
        <dependency><groupId>software.amazon.awssdk</groupId><artifactId>sts</artifactId><version>${sdk}</version></dependency>
        <!-- Last, so that the modules above choose the version of the shared core. -->
        <dependency><groupId>software.amazon.awssdk</groupId><artifactId>sns</artifactId><version>2.29.52</version></dependency>
        <dependency><groupId>software.amazon.awssdk</groupId><artifactId>eventbridge</artifactId><version>2.29.52</version></dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
