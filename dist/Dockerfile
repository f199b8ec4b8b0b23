# From the repository's root: docker build -f dist/Dockerfile -t tamis .
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN mvn --batch-mode --quiet -Dmaven.test.skip -pl dist -am package \
    && mkdir /opt/tamis \
    && tar -xzf dist/target/tamis-*.tar.gz -C /opt/tamis --strip-components=1

FROM eclipse-temurin:25-jre
COPY --from=build /opt/tamis /opt/tamis
RUN /opt/tamis/bin/tamis --version && useradd --system tamis && install -d -o tamis -m 0700 /var/lib/tamis
USER tamis
# The container's own address is all that it can listen on; publishing the port decides who reaches it.
ENV PATH=/opt/tamis/bin:$PATH TAMIS_DATA=/var/lib/tamis TAMIS_HOST=0.0.0.0 JAVA_OPTS=-XX:MaxRAMPercentage=70
VOLUME /var/lib/tamis
EXPOSE 8420
ENTRYPOINT ["tamis"]
CMD ["serve"]
