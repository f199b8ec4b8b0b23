package dev.tamis.system.fronts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import ch.qos.logback.classic.Level;
import dev.tamis.system.fronts.Site.Received;
import jakarta.xml.bind.JAXBContext;
import jakarta.xml.bind.JAXBException;
import jakarta.xml.ws.BindingProvider;
import jakarta.xml.ws.Dispatch;
import jakarta.xml.ws.Service;
import jakarta.xml.ws.soap.SOAPBinding;
import jakarta.xml.ws.soap.SOAPFaultException;
import java.io.IOException;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.xml.namespace.QName;
import javax.xml.transform.Source;
import javax.xml.transform.dom.DOMSource;
import org.apache.cxf.jaxws.JaxWsProxyFactoryBean;
import org.apache.cxf.ws.addressing.EndpointReferenceUtils;
import org.apache.cxf.ws.eventing.DeliveryType;
import org.apache.cxf.ws.eventing.EventType;
import org.apache.cxf.ws.eventing.ExpirationType;
import org.apache.cxf.ws.eventing.FilterType;
import org.apache.cxf.ws.eventing.FormatType;
import org.apache.cxf.ws.eventing.GetStatus;
import org.apache.cxf.ws.eventing.ObjectFactory;
import org.apache.cxf.ws.eventing.Renew;
import org.apache.cxf.ws.eventing.Subscribe;
import org.apache.cxf.ws.eventing.SubscribeResponse;
import org.apache.cxf.ws.eventing.SubscriptionEnd;
import org.apache.cxf.ws.eventing.Unsubscribe;
import org.apache.cxf.ws.eventing.eventsource.EventSourceEndpoint;
import org.apache.cxf.ws.eventing.manager.SubscriptionManagerEndpoint;
import org.apache.cxf.wsn.client.NotificationBroker;
import org.apache.cxf.wsn.client.Referencable;
import org.apache.cxf.wsn.client.Subscription;
import org.apache.cxf.wsn.util.WSNHelper;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.oasis_open.docs.wsn.b_2.NotificationMessageHolderType;
import org.oasis_open.docs.wsn.b_2.Notify;
import org.oasis_open.docs.wsn.bw_2.InvalidMessageContentExpressionFault;
import org.oasis_open.docs.wsn.bw_2.UnacceptableTerminationTimeFault;
import org.oasis_open.docs.wsrf.rw_2.ResourceUnknownFault;
import org.slf4j.LoggerFactory;
import org.w3c.dom.Element;

/** Apache CXF's clients make the requests, and its bindings read what the broker sends. */
class CxfTest extends SiteTest {
    private static final List<URI> DOWNLOADS = new CopyOnWriteArrayList<>();
    private static ProxySelector usual;

    /** Java asks this before it looks up a name or connects, so a download fails before it begins. */
    @BeforeAll
    static void forbidDownloads() {
        // It logs each fault that a test provokes.
        ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger("org.apache.cxf")).setLevel(Level.OFF);
        usual = ProxySelector.getDefault();
        ProxySelector.setDefault(new ProxySelector() {
            @Override
            public List<Proxy> select(URI uri) {
                if (!List.of("127.0.0.1", "localhost").contains(uri.getHost())) {
                    DOWNLOADS.add(uri);
                    throw new AssertionError("tried to download " + uri);
                }
                return List.of(Proxy.NO_PROXY);
            }

            @Override
            public void connectFailed(URI uri, SocketAddress address, IOException failure) {}
        });
    }

    @AfterAll
    static void nothingWasDownloaded() {
        ProxySelector.setDefault(usual);
        assertThat(DOWNLOADS).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {SOAPBinding.SOAP11HTTP_BINDING, SOAPBinding.SOAP12HTTP_BINDING})
    void eventing(String binding) throws Exception {
        boolean older = binding.equals(SOAPBinding.SOAP11HTTP_BINDING);
        String token = site.make("subscribers/ann", "");
        EventSourceEndpoint source = client(EventSourceEndpoint.class, binding, site.url("/soap/eventing-2011"), token);
        SubscribeResponse made = source.subscribeOp(subscribe("/fire[severity > 5]"));
        assertThat(made.getGrantedExpires().getValue()).isEqualTo("PT0S");

        assertThat(site.publish("<fire><severity>5</severity></fire>")).isZero();
        site.publish("<fire><severity>7</severity></fire>");
        Received pushed = site.next("/in");
        assertThat(pushed.headers().getFirst("Content-Type")).startsWith(older ? "text/xml" : "application/soap+xml");
        assertThat(read(pushed, EventType.class).getContent())
                .singleElement()
                .extracting(event -> ((Element) event).getTextContent())
                .isEqualTo("7");

        String address = made.getSubscriptionManager().getAddress().getValue();
        SubscriptionManagerEndpoint manager = client(SubscriptionManagerEndpoint.class, binding, address, token);
        Renew renew = new Renew();
        renew.setExpires(new ExpirationType());
        renew.getExpires().setValue("P9000Y");
        assertThat(faultOf(() -> manager.renewOp(renew))).isEqualTo("UnsupportedExpirationValue");
        renew.getExpires().setBestEffort(true);
        assertThat(manager.renewOp(renew).getGrantedExpires().getValue()).startsWith("PT");
        assertThat(manager.getStatusOp(new GetStatus()).getGrantedExpires().getValue())
                .isEqualTo("9999-12-31T23:59:59Z");
        manager.unsubscribeOp(new Unsubscribe());
        assertThat(faultOf(() -> manager.getStatusOp(new GetStatus()))).isEqualTo("UnknownSubscription");

        source.subscribeOp(subscribe("/fire"));
        site.call("DELETE /v1/subscribers/ann", "");
        assertThat(read(site.next("/end"), SubscriptionEnd.class).getStatus())
                .isEqualTo("http://www.w3.org/2011/03/ws-evt/SourceCancelling");
    }

    @Test
    void baseNotification() throws Exception {
        NotificationBroker broker = new NotificationBroker(site.url("/soap/notification"));
        signIn(broker.getBroker(), Site.ADMIN);
        Subscription wrapped = broker.subscribe(consumer("/wrapped"), "fires", "@severity > 5");
        broker.subscribe(consumer("/raw"), "floods", null, true, "PT1H");
        assertThatThrownBy(() -> broker.subscribe(consumer("/no"), "fires", "@severity >"))
                .isInstanceOf(InvalidMessageContentExpressionFault.class);

        broker.notify("fires", Soap.parse("<alert severity='5'/>"));
        broker.notify("floods", Soap.parse("<alert severity='6'/>"));
        broker.notify("fires", Soap.parse("<alert severity='7'/>"));
        NotificationMessageHolderType got = read(site.next("/wrapped"), Notify.class)
                .getNotificationMessage()
                .get(0);
        assertThat(((Element) got.getMessage().getAny()).getAttribute("severity"))
                .isEqualTo("7");
        assertThat(got.getTopic().getContent()).containsExactly("fires");
        assertThat(Soap.select(site.next("/raw").text(), "*[2]/alert/@severity"))
                .isEqualTo("6");

        signIn(wrapped.getSubscription(), Site.ADMIN);
        wrapped.renew("PT2H");
        assertThatThrownBy(() -> wrapped.renew("2001-01-01T00:00:00Z"))
                .isInstanceOf(UnacceptableTerminationTimeFault.class);
        wrapped.unsubscribe();
        assertThatThrownBy(wrapped::unsubscribe).isInstanceOf(ResourceUnknownFault.class);
    }

    /** CXF finds the address and the binding in the WSDL, and holds both messages to its schemas. */
    @Test
    void eachWsdlIsEnoughToSubscribe() throws Exception {
        String address = "<A:Address>" + site.sink("/in") + "</A:Address>";
        String eventing =
                "<P:Subscribe><P:Delivery><P:NotifyTo>" + address + "</P:NotifyTo></P:Delivery></P:Subscribe>";
        String notification = "<P:Subscribe><P:ConsumerReference>" + address + "</P:ConsumerReference></P:Subscribe>";
        for (String soap : List.of("Soap11", "Soap12")) {
            subscribeByWsdl(
                    "eventing-2004",
                    Soap.PREFIXES.get("e4"),
                    "EventSource" + soap,
                    eventing.replace("P:", "e4:").replace("A:", "a4:"));
            subscribeByWsdl(
                    "eventing-2011",
                    Soap.PREFIXES.get("e"),
                    "EventSource" + soap,
                    eventing.replace("P:", "e:").replace("A:", "a:"));
            subscribeByWsdl(
                    "notification",
                    "http://docs.oasis-open.org/wsn/bw-2",
                    "NotificationProducer" + soap,
                    notification.replace("P:", "n:").replace("A:", "a:"));
        }
        assertThat(site.publish("<a/>")).isEqualTo(6);
    }

    private void subscribeByWsdl(String protocol, String namespace, String port, String body) throws IOException {
        Service service = Service.create(
                URI.create(site.url("/soap/" + protocol + "?wsdl")).toURL(), new QName(namespace, "Tamis"));
        Dispatch<Source> dispatch =
                service.createDispatch(new QName(namespace, port), Source.class, Service.Mode.PAYLOAD);
        signIn(dispatch, Site.ADMIN);
        dispatch.getRequestContext().put("find.dispatch.operation", true);
        dispatch.getRequestContext().put("schema-validation-enabled", true);
        assertThat(dispatch.invoke(new DOMSource(
                        Soap.parse(Soap.envelope("", body)).getLastChild().getFirstChild())))
                .isNotNull();
        DOMSource invalid = new DOMSource(Soap.parse(Soap.envelope("", body.replace(":Address", ":Other")))
                .getLastChild()
                .getFirstChild());
        assertThatThrownBy(() -> dispatch.invoke(invalid)).hasStackTraceContaining("cvc-");
    }

    private Subscribe subscribe(String xpath) {
        Subscribe subscribe = new Subscribe();
        subscribe.setEndTo(EndpointReferenceUtils.getEndpointReference(site.sink("/end")));
        subscribe.setDelivery(new DeliveryType());
        subscribe
                .getDelivery()
                .getContent()
                .add(new ObjectFactory().createNotifyTo(EndpointReferenceUtils.getEndpointReference(site.sink("/in"))));
        subscribe.setFormat(new FormatType());
        subscribe.getFormat().setName("http://www.w3.org/2011/03/ws-evt/DeliveryFormats/Wrap");
        subscribe.setFilter(new FilterType());
        subscribe.getFilter().getContent().add(xpath);
        return subscribe;
    }

    private Referencable consumer(String path) {
        return () -> WSNHelper.getInstance().createWSA(site.sink(path));
    }

    private static <T> T client(Class<T> type, String binding, String address, String token) {
        JaxWsProxyFactoryBean factory = new JaxWsProxyFactoryBean();
        factory.setBindingId(binding);
        factory.setAddress(address);
        T client = factory.create(type);
        signIn(client, token);
        return client;
    }

    private static void signIn(Object client, String token) {
        Map<String, Object> context = ((BindingProvider) client).getRequestContext();
        context.put("org.apache.cxf.transport.process_fault_on_http_400", true);
        context.put(BindingProvider.USERNAME_PROPERTY, "tamis");
        context.put(BindingProvider.PASSWORD_PROPERTY, token);
    }

    private static String faultOf(Runnable call) {
        var fault = catchThrowableOfType(SOAPFaultException.class, call::run).getFault();
        QName code = fault.getFaultCodeAsQName();
        return (code.getLocalPart().equals("Sender") ? fault.getFaultSubcodes().next() : code).getLocalPart();
    }

    private static <T> T read(Received request, Class<T> type) throws JAXBException {
        return JAXBContext.newInstance(type)
                .createUnmarshaller()
                .unmarshal(Soap.parse(request.text()).getLastChild().getFirstChild(), type)
                .getValue();
    }
}
