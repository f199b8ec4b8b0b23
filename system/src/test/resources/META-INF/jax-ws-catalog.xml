<?xml version="1.0" encoding="UTF-8"?>
<!-- CXF would otherwise download these schemas, which its own jars hold. -->
<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
  <system systemId="http://www.w3.org/2006/03/addressing/ws-addr.xsd" uri="classpath:/schemas/ws-addr.xsd"/>
  <system systemId="http://www.w3.org/2001/xml.xsd" uri="classpath:/schemas/xml.xsd"/>
</catalog>
