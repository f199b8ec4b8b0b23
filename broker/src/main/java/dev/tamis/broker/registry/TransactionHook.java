package dev.tamis.broker.registry;

import dev.tamis.broker.store.Transaction;
import java.util.function.Consumer;

/** A change that is committed with a subscription's, or not at all. */
interface TransactionHook {
    TransactionHook NONE = () -> transaction -> {};

    /** Runs in the registrar's turn, and returns what to write. It may refuse the whole change. */
    Consumer<Transaction> admit();
}
