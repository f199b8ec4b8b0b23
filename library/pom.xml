<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tamis</groupId>
    <artifactId>tamis</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>tamis-engine</artifactId>
  <description>The matcher for applications: one jar and one module, with private copies of the libraries it uses</description>

  <properties>
    <core>${project.basedir}/../engine/target</core>
  </properties>

  <dependencies>
    <!-- Optional, so that an application inherits neither it nor its libraries: they are in this jar. -->
    <dependency>
      <groupId>dev.tamis</groupId>
      <artifactId>tamis-core</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <arg>--patch-module=dev.tamis=${core}/classes</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <forceCreation>true</forceCreation>
          <!-- It comes in below, once the package that it exports is there. -->
          <excludes>module-info.class</excludes>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <configuration>
          <createDependencyReducedPom>false</createDependencyReducedPom>
          <artifactSet>
            <excludes>
              <exclude>org.jspecify:*</exclude>
              <!-- Copies of DTDs, which the sandbox never reads. -->
              <exclude>org.xmlresolver:xmlresolver:jar:data</exclude>
            </excludes>
          </artifactSet>
          <filters>
            <!-- Without their services, Saxon and Woodstox do not become the application's XML factories. -->
            <filter>
              <artifact>*:*</artifact>
              <excludes>
                <exclude>META-INF/services/**</exclude>
                <exclude>META-INF/versions/**</exclude>
                <exclude>META-INF/SAXON.*</exclude>
                <exclude>META-INF/MANIFEST.MF</exclude>
                <exclude>module-info.class</exclude>
                <exclude>com/ctc/wstx/shaded/**</exclude>
                <exclude>com/ctc/wstx/msv/**</exclude>
                <exclude>com/ctc/wstx/osgi/**</exclude>
              </excludes>
            </filter>
            <!-- The stemmers and the table of letters, with what they stand on. -->
            <filter>
              <artifact>org.apache.lucene:*</artifact>
              <includes>
                <include>META-INF/*.txt</include>
                <include>org/tartarus/**</include>
                <include>org/apache/lucene/analysis/miscellaneous/ASCIIFoldingFilter.class</include>
                <include>org/apache/lucene/analysis/*.class</include>
                <include>org/apache/lucene/analysis/tokenattributes/*.class</include>
                <include>org/apache/lucene/util/*.class</include>
              </includes>
            </filter>
          </filters>
          <relocations>
            <!-- The resolver switches on these names as strings, and so on their hash codes: they must stay. -->
            <relocation>
              <pattern>^org\.xmlresolver\.logging\.\w+$</pattern>
              <shadedPattern>$0</shadedPattern>
              <rawString>true</rawString>
            </relocation>
            <!-- Saxon reads its tables through the class loader, which finds in a module only what is in no package. -->
            <relocation>
              <pattern>net.sf.saxon.data</pattern>
              <shadedPattern>dev.tamis.relocated.saxon-data</shadedPattern>
            </relocation>
            <relocation>
              <pattern>net.sf.saxon</pattern>
              <shadedPattern>dev.tamis.relocated.saxon</shadedPattern>
            </relocation>
            <relocation>
              <pattern>org.xmlresolver</pattern>
              <shadedPattern>dev.tamis.relocated.xmlresolver</shadedPattern>
            </relocation>
            <relocation>
              <pattern>com.fasterxml.jackson</pattern>
              <shadedPattern>dev.tamis.relocated.jackson</shadedPattern>
            </relocation>
            <relocation>
              <pattern>com.ctc.wstx</pattern>
              <shadedPattern>dev.tamis.relocated.woodstox</shadedPattern>
            </relocation>
            <relocation>
              <pattern>org.codehaus.stax2</pattern>
              <shadedPattern>dev.tamis.relocated.stax2</shadedPattern>
            </relocation>
            <relocation>
              <pattern>com.carrotsearch.hppc</pattern>
              <shadedPattern>dev.tamis.relocated.hppc</shadedPattern>
            </relocation>
            <relocation>
              <pattern>com.google.re2j</pattern>
              <shadedPattern>dev.tamis.relocated.re2j</shadedPattern>
            </relocation>
            <relocation>
              <pattern>org.apache.lucene</pattern>
              <shadedPattern>dev.tamis.relocated.lucene</shadedPattern>
            </relocation>
            <relocation>
              <pattern>org.tartarus.snowball</pattern>
              <shadedPattern>dev.tamis.relocated.snowball</shadedPattern>
            </relocation>
            <relocation>
              <pattern>org.unbescape</pattern>
              <shadedPattern>dev.tamis.relocated.unbescape</shadedPattern>
            </relocation>
          </relocations>
          <transformers>
            <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
              <resource>module-info.class</resource>
              <file>${project.build.outputDirectory}/module-info.class</file>
            </transformer>
            <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
              <resource>META-INF/LICENSE</resource>
            </transformer>
            <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
              <resource>META-INF/LICENSE.txt</resource>
            </transformer>
            <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
              <resource>META-INF/NOTICE</resource>
            </transformer>
            <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
              <resource>META-INF/NOTICE.txt</resource>
            </transformer>
          </transformers>
        </configuration>
        <executions>
          <execution>
            <id>no-saxon</id>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <shadedArtifactAttached>true</shadedArtifactAttached>
              <shadedClassifierName>no-saxon</shadedClassifierName>
              <artifactSet>
                <excludes combine.children="append">
                  <exclude>net.sf.saxon:*</exclude>
                  <exclude>org.xmlresolver:*</exclude>
                </excludes>
              </artifactSet>
            </configuration>
          </execution>
          <execution>
            <id>whole</id>
            <goals>
              <goal>shade</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>release</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>build-helper-maven-plugin</artifactId>
            <version>3.6.0</version>
            <executions>
              <execution>
                <goals>
                  <goal>attach-artifact</goal>
                </goals>
                <configuration>
                  <artifacts>
                    <artifact>
                      <file>${core}/tamis-core-${project.version}-sources.jar</file>
                      <classifier>sources</classifier>
                    </artifact>
                    <artifact>
                      <file>${core}/tamis-core-${project.version}-javadoc.jar</file>
                      <classifier>javadoc</classifier>
                    </artifact>
                  </artifacts>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
