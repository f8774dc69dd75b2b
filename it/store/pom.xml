<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.bundlor</groupId>
    <artifactId>it</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>it-store</artifactId>
  <name>Bundlor tests: store</name>
  <description>The node store on each back end, and against Oak.</description>

  <dependencies>
    <dependency>
      <groupId>org.bundlor</groupId>
      <artifactId>it-support</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.bundlor</groupId>
      <artifactId>bundlor-impl</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.bundlor</groupId>
      <artifactId>bundlor-mongo</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.bundlor</groupId>
      <artifactId>bundlor-rules</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.jackrabbit</groupId>
      <artifactId>oak-jcr</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.bundlor</groupId>
      <artifactId>indexing-pipeline</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
