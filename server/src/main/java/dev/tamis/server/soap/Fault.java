package dev.tamis.server.soap;

import java.util.Objects;
import javax.xml.namespace.QName;
import org.jspecify.annotations.Nullable;

/** A SOAP fault, in the terms of SOAP 1.2. */
final class Fault extends RuntimeException {
    /** Whose fault it is. */
    enum Code {
        SENDER("Client", "Sender"),
        RECEIVER("Server", "Receiver"),
        MUST_UNDERSTAND("MustUnderstand", "MustUnderstand"),
        VERSION_MISMATCH("VersionMismatch", "VersionMismatch");

        private final String older;
        private final String newer;

        Code(String older, String newer) {
            this.older = older;
            this.newer = newer;
        }
    }

    private final Code code;
    private @Nullable QName subcode;
    private @Nullable String action;
    private Xml detail = Xml.NONE;

    Fault(Code code, String reason) {
        super(reason, null, true, false);
        this.code = code;
    }

    static Fault sender(String reason) {
        return new Fault(Code.SENDER, reason);
    }

    Fault withSubcode(QName name) {
        subcode = name;
        return this;
    }

    Fault withAction(String uri) {
        action = uri;
        return this;
    }

    Fault withDetail(Xml content) {
        detail = content;
        return this;
    }

    int status(SoapVersion soap) {
        return soap == SoapVersion.V1_2 && code == Code.SENDER ? 400 : 500;
    }

    SoapMessage message(SoapVersion soap, Addressing addressing) {
        String general = addressing.namespace + (addressing == Addressing.V2005 ? "/soap/fault" : "/fault");
        return new SoapMessage(
                Objects.requireNonNullElse(action, general), soap == SoapVersion.V1_1 ? older() : newer());
    }

    /** SOAP 1.1 has no subcodes, and the specifications put theirs in the code's place. */
    private Xml older() {
        return Xml.element(
                "s:Fault",
                subcode == null ? Xml.element("faultcode", "s:" + code.older) : Xml.qualifiedName("faultcode", subcode),
                Xml.element("faultstring", String.valueOf(getMessage())),
                detail.equals(Xml.NONE) ? Xml.NONE : Xml.element("detail", detail));
    }

    private Xml newer() {
        return Xml.element(
                "s:Fault",
                Xml.element(
                        "s:Code",
                        Xml.element("s:Value", "s:" + code.newer),
                        subcode == null ? Xml.NONE : Xml.element("s:Subcode", Xml.qualifiedName("s:Value", subcode))),
                Xml.element("s:Reason", Xml.element("s:Text xml:lang=\"en\"", String.valueOf(getMessage()))),
                detail.equals(Xml.NONE) ? Xml.NONE : Xml.element("s:Detail", detail));
    }
}
