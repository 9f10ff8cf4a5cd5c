import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { checkGraph, runUnits, sortIntoLayers } from '../../src/driver/scheduler.js';

const tick = () => new Promise((resolve) => setImmediate(resolve));
const unit = (id: string, ...needs: string[]) => ({ id, needs });
const idsOf = (units: { id: string }[]) => units.map(({ id }) => id);

/** Graphs without a cycle, listed in any order. */
const graphs = fc.array(fc.array(fc.nat(), { maxLength: 3 }), { maxLength: 12 }).chain((rows) => {
  const units = rows.map((picks, at) => unit(`u${at}`, ...(at === 0 ? [] : picks.map((pick) => `u${pick % at}`))));
  return fc.shuffledSubarray(units, { minLength: units.length });
});

describe('sortIntoLayers', () => {
  test('leaves out what waits for a cycle or for other work, even in part', () => {
    const units = [unit('b', 'a'), unit('a'), unit('c', 'a', 'outside'), unit('d', 'c'), unit('e', 'e'), unit('f')];
    const { layers, stuck } = sortIntoLayers(units);
    expect(layers.map(idsOf)).toEqual([['a', 'f'], ['b']]);
    expect(idsOf(stuck)).toEqual(['c', 'd', 'e']);
  });

  test('puts each unit right after the last that it needs', () => {
    const property = fc.property(graphs, (units) => {
      const { layers } = sortIntoLayers(units);
      const depthOf = (id: string) => layers.findIndex((layer) => idsOf(layer).includes(id));
      for (const { id, needs } of units) expect(depthOf(id)).toBe(Math.max(-1, ...needs.map(depthOf)) + 1);
    });
    fc.assert(property, { seed: 1 });
  });

  test('takes a chain too long for recursion', () => {
    const chain = Array.from({ length: 20_000 }, (_, at) => (at === 0 ? unit('0') : unit(`${at}`, `${at - 1}`)));
    expect(checkGraph(chain.toReversed()).at(-1)).toBe(chain.at(-1));
  });
});

describe('runUnits', () => {
  test('keeps to needs and to the concurrency, and gives results in the order of the list', async () => {
    const property = fc.asyncProperty(graphs, fc.constantFrom(1, 2, undefined), async (units, concurrency) => {
      const [running, done] = [new Set(), new Set()];
      const work = async ({ id, needs }) => {
        expect(needs.filter((need) => !done.has(need))).toEqual([]);
        expect(running.add(id).size).toBeLessThanOrEqual(concurrency ?? units.length);
        await tick();
        running.delete(id);
        done.add(id);
        return id;
      };
      expect(await runUnits(units, work, { concurrency })).toEqual(idsOf(units));
    });
    await fc.assert(property, { seed: 1 });
  });

  test('starts a unit without waiting for one that it does not need', async () => {
    const log = [];
    await runUnits([unit('a', 'b'), unit('b'), unit('c')], async ({ id }) => {
      log.push(`+${id}`);
      await tick();
      log.push(`-${id}`);
    });
    expect(log.join(' ')).toBe('+b +c -b +a -c -a');
  });

  test.for([
    ['cycle: b needs b', unit('b', 'b')],
    ['b needs the unknown id x', unit('b', 'x')],
    ['The id a is used twice', unit('a')],
  ] as const)('refuses before any work: %s', async ([message, bad]) => {
    const work = vi.fn();
    await expect(runUnits([unit('a'), bad], work)).rejects.toThrow(message);
    expect(work).not.toHaveBeenCalled();
  });

  test('throws the first failure in list order, and starts nothing more', async () => {
    const work = vi.fn(async ({ id }) => {
      if (id === 'a') await tick();
      throw new Error(id);
    });
    const units = [unit('a'), unit('b'), unit('c'), unit('d', 'b')];
    await expect(runUnits(units, work, { concurrency: 2 })).rejects.toThrow(/^a$/);
    expect(work).toHaveBeenCalledTimes(2);
  });

  test('starts nothing after an abort', async () => {
    const controller = new AbortController();
    const work = vi.fn(async () => controller.abort(new Error('stopped')));
    const options = { concurrency: 1, signal: controller.signal };
    await expect(runUnits([unit('a'), unit('b')], work, options)).rejects.toThrow('stopped');
    expect(work).toHaveBeenCalledTimes(1);
  });
});
