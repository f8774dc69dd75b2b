<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.bundlor</groupId>
    <artifactId>bundlor</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>launcher</artifactId>
  <name>Bundlor launcher</name>
  <description>The command line and the Felix distribution.</description>

  <dependencies>
    <dependency>
      <groupId>org.bundlor</groupId>
      <artifactId>bundlor-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bundlor</groupId>
      <artifactId>bundlor-impl</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bundlor</groupId>
      <artifactId>bundlor-rules</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bundlor</groupId>
      <artifactId>bundlor-mongo</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bundlor</groupId>
      <artifactId>indexing-mongo</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bundlor</groupId>
      <artifactId>indexing-pipeline</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bundlor</groupId>
      <artifactId>indexing-lucene</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bundlor</groupId>
      <artifactId>blob-prefetch</artifactId>
    </dependency>
  </dependencies>
</project>
