package dev.tamis.engine.program;

import static dev.tamis.engine.program.ScreenCode.ALL;
import static dev.tamis.engine.program.ScreenCode.ANY;
import static dev.tamis.engine.program.ScreenCode.ANY_TERM;
import static dev.tamis.engine.program.ScreenCode.NOT;
import static dev.tamis.engine.program.ScreenCode.PROOF;
import static dev.tamis.engine.program.ScreenCode.RANGE;
import static dev.tamis.engine.program.ScreenCode.TERM;
import static dev.tamis.engine.program.ScreenCode.addRange;
import static dev.tamis.engine.program.ScreenCode.descend;
import static dev.tamis.engine.program.ScreenCode.next;
import static dev.tamis.engine.program.ScreenCode.operand;
import static dev.tamis.engine.program.ScreenCode.operation;
import static dev.tamis.engine.program.ScreenCode.word;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.paths.PathNfa;
import dev.tamis.engine.paths.Shedding;
import dev.tamis.engine.screen.Screen;
import dev.tamis.engine.table.IntArrays;
import dev.tamis.engine.table.Pool;
import dev.tamis.engine.terms.Vocabulary;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns screens into programs, and keeps the proofs and constants that programs share. A program holds everything that
 * it mentions until it is erased. One thread writes; any may read proofs and constants.
 */
public final class Programs {
    private static final int ARRAY_BYTES = 20;

    private final PathNfa nfa;
    private final Vocabulary vocabulary;
    private final Pool<int[]> proofs = new Pool<>(Arrays::hashCode, Arrays::equals, Programs::bytesOf);
    private final Pool<Object> constants = new Pool<>(Object::hashCode, Object::equals);
    private final IntArrayList code = new IntArrayList();
    private long programBytes;

    public Programs(PathNfa nfa, Vocabulary vocabulary) {
        this.nfa = nfa;
        this.vocabulary = vocabulary;
    }

    public int[] write(Screen screen) {
        code.elementsCount = 0;
        if (screen instanceof Screen.All all) {
            addEach(all.parts());
        } else {
            add(screen);
        }
        int[] program = IntArrays.of(code);
        programBytes += bytesOf(program);
        return program;
    }

    public void erase(int[] program) {
        programBytes -= bytesOf(program);
        for (int at = 0; at < program.length; at = descend(program, at)) {
            switch (operation(program, at)) {
                case TERM -> vocabulary.releaseTerm(operand(program, at));
                case RANGE -> vocabulary.releaseScale(operand(program, at));
                case ANY_TERM ->
                    Arrays.stream(program, at + 1, next(program, at)).forEach(vocabulary::releaseTerm);
                case PROOF -> releaseProof(operand(program, at));
                default -> {}
            }
        }
    }

    public int[] proof(int id) {
        return proofs.get(id);
    }

    /** Takes any number, which need not be the id of a proof. */
    public int @Nullable [] findProof(int id) {
        return proofs.find(id);
    }

    /** Returns whether it is worth remembering the proof's answer for the rest of a message. */
    public boolean isShared(int proof) {
        return proofs.isShared(proof);
    }

    /** Returns whether the answer to a term, range or proof of a program does not depend on what has been shed. */
    public boolean isKnown(int operation, int id, Shedding shed) {
        if (operation == PROOF) {
            return new ProofParts(proof(id), nfa, constants)
                    .paths().stream()
                            .allMatch(hold -> shed.sees(hold.path(), nfa)
                                    && shed.keeps(hold.path()).compareTo(hold.need()) >= 0);
        }
        return vocabulary.isKnown(operation == RANGE ? id : vocabulary.facetOf(id), shed);
    }

    public Object constant(int id) {
        return constants.get(id);
    }

    /** Returns about how much memory the programs, proofs and constants take. */
    public long bytes() {
        return programBytes + proofs.bytes() + constants.bytes();
    }

    public int proofCount() {
        return proofs.size();
    }

    public int constantCount() {
        return constants.size();
    }

    private void add(Screen screen) {
        int start = code.size();
        if (isTerm(screen)) {
            code.add(word(TERM, holdTerm(screen)));
        } else if (screen instanceof Screen.Range range) {
            addRange(code, vocabulary.holdScale(range.path(), range.scale(), range.low(), range.high()), range);
        } else if (screen instanceof Screen.Proof proof) {
            code.add(word(PROOF, holdProof(proof.condition())));
        } else if (screen instanceof Screen.Any any && areTerms(any.parts())) {
            code.add(0);
            any.parts().forEach(part -> code.add(holdTerm(part)));
            Arrays.sort(code.buffer, start + 1, code.size());
            code.set(start, word(ANY_TERM, code.size() - start));
        } else if (screen instanceof Screen.Any any) {
            addGroup(ANY, any.parts());
        } else if (screen instanceof Screen.All all) {
            addGroup(ALL, all.parts());
        } else if (screen instanceof Screen.Not not) {
            addGroup(NOT, List.of(not.part()));
        }
    }

    private void addGroup(int operation, List<Screen> parts) {
        int start = code.size();
        code.add(0);
        addEach(parts);
        code.set(start, word(operation, code.size() - start));
    }

    private void addEach(List<Screen> parts) {
        for (int i = 0; i < parts.size(); i++) {
            add(parts.get(i));
        }
    }

    private static boolean areTerms(List<Screen> parts) {
        for (Screen part : parts) {
            if (!isTerm(part)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isTerm(Screen screen) {
        return screen instanceof Screen.HasText
                || screen instanceof Screen.HasNumber
                || screen instanceof Screen.Present;
    }

    private int holdTerm(Screen term) {
        if (term instanceof Screen.HasText text) {
            return vocabulary.holdText(text.path(), text.lens(), text.text());
        } else if (term instanceof Screen.HasNumber number) {
            return vocabulary.holdNumber(number.path(), number.scale(), number.number());
        }
        return vocabulary.holdPresence(((Screen.Present) term).path());
    }

    /** Only the first of several equal proofs keeps what it holds. */
    private int holdProof(Condition condition) {
        int[] written = ProofWriter.write(condition, nfa, constants);
        int id = proofs.hold(written);
        if (proofs.get(id) != written) {
            releaseParts(written);
        }
        return id;
    }

    private void releaseProof(int id) {
        int[] proof = proofs.get(id);
        if (proofs.release(id)) {
            releaseParts(proof);
        }
    }

    private void releaseParts(int[] proof) {
        ProofParts parts = new ProofParts(proof, nfa, constants);
        parts.paths().forEach(hold -> nfa.release(hold.path(), hold.need()));
        Arrays.stream(parts.constantIds()).forEach(constants::release);
    }

    private static long bytesOf(int[] words) {
        return words.length == 0 ? 0 : ARRAY_BYTES + (long) Integer.BYTES * words.length;
    }
}
