package dev.tamis.engine.saxon;

import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.language.ConditionLimits.Budget;
import dev.tamis.engine.language.Spending;
import java.math.BigDecimal;
import java.util.Objects;
import net.sf.saxon.ma.arrays.ArrayItem;
import net.sf.saxon.ma.map.KeyValuePair;
import net.sf.saxon.ma.map.MapItem;
import net.sf.saxon.om.GroundedValue;
import net.sf.saxon.om.Item;
import net.sf.saxon.trans.UncheckedXPathException;
import net.sf.saxon.trans.XPathException;
import net.sf.saxon.value.BigDecimalValue;
import net.sf.saxon.value.BigIntegerValue;
import net.sf.saxon.value.StringValue;
import org.jspecify.annotations.Nullable;

/** The account of one evaluation, or one compilation, by Saxon on the thread that runs it. */
public final class Meter extends Spending {
    private static final int BYTES_FOR_EACH_STEP = 512;
    private static final ThreadLocal<@Nullable Meter> RUNNING = new ThreadLocal<>();

    public interface Work<T> {
        T run() throws XPathException;
    }

    private Meter(Budget budget) {
        super(budget);
    }

    /**
     * Does the work within the budget.
     *
     * @throws EvaluationFailure if it runs out, or Saxon breaks down
     */
    public static <T> T run(Budget budget, Work<T> work) throws XPathException {
        Meter meter = new Meter(budget);
        RUNNING.set(meter);
        try {
            T result = work.run();
            meter.failIfOverrun();
            return result;
        } catch (StackOverflowError | XPathException.StackOverflow e) {
            throw EvaluationFailure.outOfStack();
        } catch (OutOfMemoryError e) {
            throw EvaluationFailure.outOfHeap();
        } catch (EvaluationFailure e) {
            throw e;
        } catch (XPathException | RuntimeException | AssertionError e) {
            // Saxon wraps or swallows exceptions in places, so the meter's own record counts.
            meter.failIfOverrun();
            throw asXPathException(e);
        } finally {
            RUNNING.set(null);
        }
    }

    private static XPathException asXPathException(Throwable thrown) {
        if (thrown instanceof XPathException e) {
            return e;
        } else if (thrown instanceof UncheckedXPathException e) {
            return e.getXPathException();
        }
        return new XPathException("Saxon failed: " + thrown);
    }

    static Meter running() {
        return Objects.requireNonNull(RUNNING.get());
    }

    static void tickIfRunning() {
        Meter meter = RUNNING.get();
        if (meter != null) {
            meter.step(1);
        }
    }

    /** Charges for handling an item, and returns roughly its bytes. */
    long handle(Item item) {
        long bytes = ITEM_BYTES;
        if (item instanceof StringValue text) {
            bytes += 2 * text.getUnicodeStringValue().estimatedLength();
        } else if (item instanceof BigIntegerValue number) {
            convertDigits(number.asBigInteger().bitLength() / 3);
        } else if (item instanceof BigDecimalValue number) {
            BigDecimal value = number.getDecimalValue();
            convertDigits(value.unscaledValue().bitLength() / 3 + Math.abs((long) value.scale()));
        } else if (item instanceof ArrayItem array) {
            // Arrays share their members, so passing one on is one step, whatever its length.
            step(1);
            return fit(bytes + (long) ITEM_BYTES * array.arrayLength());
        }
        step(1 + bytes / BYTES_FOR_EACH_STEP);
        return fit(bytes);
    }

    /** Like {@link #handle}, with all that a map or array holds. A part that is there twice counts twice. */
    long handleWithin(Item item) {
        long bytes = handle(item);
        if (item instanceof ArrayItem array) {
            for (GroundedValue member : array.members()) {
                bytes = fit(bytes + handleAllWithin(member));
            }
        } else if (item instanceof MapItem map) {
            for (KeyValuePair entry : map.keyValuePairs()) {
                bytes = fit(bytes + handle(entry.key()) + handleAllWithin(entry.value()));
            }
        }
        return bytes;
    }

    long handleAllWithin(GroundedValue value) {
        long bytes = 0;
        for (Item item : value.asIterable()) {
            bytes = fit(bytes + handleWithin(item));
        }
        return bytes;
    }

    /** Charges for parsing, printing or multiplying a number, which takes time by the square of its length. */
    void convertDigits(long digits) {
        step(digits / 16 * (digits / 16));
    }
}
