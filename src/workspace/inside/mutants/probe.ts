import type { Hits, MutantGlobals, MutantSwitch } from './protocol.js';

/**
 * Defines the global that instrumented code asks for the active mutant and counts into. A page gets this function as
 * text, so it uses nothing outside itself, and gets its switch once, as `inPage`.
 */
export function installProbe(inPage?: MutantSwitch): void {
  const globals = globalThis as unknown as MutantGlobals;
  let counts = new Map<string, number>();
  let turn: string | undefined;
  let unsent: Hits | undefined;

  function read(): MutantSwitch {
    const state = inPage ?? globals.$leafproofSwitch();
    if (state.turn !== turn) [turn, counts] = [state.turn, new Map()];
    return state;
  }

  function report(id: string, count: number): void {
    // A page sends its many first hits together. Anything else may be followed at once by a hang or an exit.
    if (!inPage?.isLearning) return void globals.$leafproofHits({ [id]: count });
    if (!unsent)
      Promise.resolve().then(() => {
        globals.$leafproofHits(unsent ?? {});
        unsent = undefined;
      });
    unsent ??= {};
    unsent[id] = count;
  }

  function hit(id: string): true {
    const { isLearning, mutant, hitLimit = Number.POSITIVE_INFINITY } = read();
    const count = (counts.get(id) ?? 0) + 1;
    counts.set(id, count);
    if (isLearning ? (count & (count - 1)) === 0 : id === mutant && count === 1) report(id, count);
    if (count <= hitLimit) return true;
    if (count === hitLimit + 1) report('endless', 1);
    throw new Error('leafproof stopped an endless loop.');
  }

  const namespace = {
    mutantCoverage: { static: new Proxy({}, { set: (_, id) => hit(String(id)) }) },
    get activeMutant(): string | undefined {
      return read().mutant;
    },
    // Instrumented code raises this each time it executes the active mutant.
    get hitCount(): number {
      return 0;
    },
    set hitCount(_: number) {
      hit(read().mutant ?? '');
    },
  };
  Object.defineProperty(globalThis, '__stryker__', {
    configurable: true,
    get(): unknown {
      if (read().isLearning) hit('loaded');
      return namespace;
    },
  });
}
