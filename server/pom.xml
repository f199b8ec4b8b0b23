<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tamis</groupId>
    <artifactId>tamis</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>tamis-server</artifactId>
  <description>The HTTP API, SOAP and RMI over a broker</description>

  <properties>
    <tests.again-on-postgresql>test</tests.again-on-postgresql>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tamis</groupId>
      <artifactId>tamis-broker</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tamis</groupId>
      <artifactId>tamis-rmi</artifactId>
    </dependency>
    <dependency>
      <groupId>io.vertx</groupId>
      <artifactId>vertx-web</artifactId>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-registry-prometheus</artifactId>
    </dependency>
    <dependency>
      <groupId>org.webjars.npm</groupId>
      <artifactId>codemirror</artifactId>
      <version>5.65.21</version>
    </dependency>
    <dependency>
      <groupId>org.webjars.npm</groupId>
      <artifactId>uplot</artifactId>
      <version>1.6.30</version>
    </dependency>
    <dependency>
      <groupId>com.microsoft.playwright</groupId>
      <artifactId>playwright</artifactId>
      <version>1.64.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.vertx</groupId>
      <artifactId>vertx-openapi</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tamis</groupId>
      <artifactId>tamis-testing</artifactId>
    </dependency>
    <dependency>
      <groupId>com.rometools</groupId>
      <artifactId>rome</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
