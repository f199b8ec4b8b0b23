package dev.tamis.engine.index;

import static dev.tamis.engine.program.PrefilterCode.ALL;
import static dev.tamis.engine.program.PrefilterCode.ANY;
import static dev.tamis.engine.program.PrefilterCode.ANY_TERM;
import static dev.tamis.engine.program.PrefilterCode.NOT;
import static dev.tamis.engine.program.PrefilterCode.TERM;
import static dev.tamis.engine.program.PrefilterCode.next;
import static dev.tamis.engine.program.PrefilterCode.operand;
import static dev.tamis.engine.program.PrefilterCode.operation;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.terms.Statistics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * What a program asks of a message's terms, in conjunctive normal form. {@code (a OR b AND c) AND NOT d} requires one of
 * {@code a, b} and one of {@code a, c}, and forbids {@code d}.
 *
 * <p>Invariant: a message that the program accepts meets all this. The converse need not hold, which keeps the form
 * within a few times the program's size.
 *
 * @param required clauses, none empty: the message has some term of each
 * @param forbidden terms that the message lacks
 */
record TermClauses(List<int[]> required, IntArrayList forbidden) {
    private static final int CLAUSES_FOR_AN_OR = 4;

    static TermClauses of(int[] program) {
        TermClauses clauses = new TermClauses(new ArrayList<>(), new IntArrayList(0));
        for (int at = 0; at < program.length; at = next(program, at)) {
            if (operation(program, at) == NOT) {
                addSufficient(program, at + 1, clauses.forbidden);
            } else {
                addRequired(program, at, clauses.required);
            }
        }
        return clauses;
    }

    /** Returns the chance that a message meets it all, were the clauses independent. */
    double chance(Statistics statistics) {
        double chance = 1 - chanceOfAny(forbidden.toArray(), statistics);
        for (int[] clause : required) {
            chance *= chanceOfAny(clause, statistics);
        }
        return chance;
    }

    private static double chanceOfAny(int[] terms, Statistics statistics) {
        double sum = 0;
        for (int term : terms) {
            sum += statistics.chanceOfTerm(term);
        }
        return Math.min(1, sum);
    }

    /** Adds the terms of which any one makes the instruction hold. */
    private static void addSufficient(int[] code, int at, IntArrayList terms) {
        int end = next(code, at);
        switch (operation(code, at)) {
            case TERM -> terms.add(operand(code, at));
            case ANY_TERM -> terms.add(code, at + 1, end - at - 1);
            case ANY -> {
                for (int part = at + 1; part < end; part = next(code, part)) {
                    addSufficient(code, part, terms);
                }
            }
            default -> {}
        }
    }

    private static void addRequired(int[] code, int at, List<int[]> clauses) {
        int end = next(code, at);
        switch (operation(code, at)) {
            case TERM -> clauses.add(new int[] {operand(code, at)});
            case ANY_TERM -> {
                if (end > at + 1) {
                    clauses.add(Arrays.copyOfRange(code, at + 1, end));
                }
            }
            case ALL -> {
                for (int part = at + 1; part < end; part = next(code, part)) {
                    addRequired(code, part, clauses);
                }
            }
            case ANY -> addUnions(code, at + 1, end, clauses);
            default -> {}
        }
    }

    /** One clause from each branch makes a clause of the whole. Of all those ways it takes a few: first with first. */
    private static void addUnions(int[] code, int from, int to, List<int[]> clauses) {
        List<List<int[]>> branches = new ArrayList<>();
        int most = 0;
        for (int at = from; at < to; at = next(code, at)) {
            List<int[]> branch = new ArrayList<>();
            addRequired(code, at, branch);
            if (branch.isEmpty()) {
                return;
            }
            branches.add(branch);
            most = Math.max(most, branch.size());
        }
        for (int i = 0; i < Math.min(most, CLAUSES_FOR_AN_OR); i++) {
            IntArrayList union = new IntArrayList();
            for (List<int[]> branch : branches) {
                union.add(branch.get(i % branch.size()));
            }
            clauses.add(union.toArray());
        }
    }
}
