<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.bundlor</groupId>
    <artifactId>it</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>it-fuzz</artifactId>
  <name>Bundlor tests: fuzz</name>
  <description>Bundlor's own parsers, on damaged input.</description>

  <dependencies>
    <dependency>
      <groupId>org.bundlor</groupId>
      <artifactId>indexing-pipeline</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
