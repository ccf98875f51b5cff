<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.chaintally</groupId>
    <artifactId>chaintally</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>wallet</artifactId>
  <description>A private book of addresses and their transactions</description>

  <dependencies>
    <dependency>
      <groupId>io.chaintally</groupId>
      <artifactId>ingest</artifactId>
    </dependency>
    <dependency>
      <groupId>io.chaintally</groupId>
      <artifactId>prices</artifactId>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
      <version>3.54.1.0</version>
    </dependency>
    <dependency>
      <groupId>io.chaintally</groupId>
      <artifactId>simnode</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
