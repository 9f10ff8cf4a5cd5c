import vm from 'node:vm';
import fc from 'fast-check';
import { ROUNDS, SEED } from '../../support/seeds.js';

/** fast-check's settings, for this many cases a round. */
export const sweep = (cases) => ({ seed: SEED, numRuns: Math.ceil(cases * ROUNDS) });

/** Texts in which each `#E0` stands for a text of the part `E`. Holes with the same name get the same text. */
function fill(templates, parts) {
  const filled = templates.map((template) => {
    const holes = [...new Set(template.match(/#[A-Z]\d/g))];
    const texts = fc.tuple(...holes.map((hole) => parts(hole[1])));
    return texts.map((chosen) => template.replace(/#[A-Z]\d/g, (hole) => chosen[holes.indexOf(hole)]));
  });
  return fc.oneof(...filled);
}

/** An arbitrary for each part of a grammar. A part's `leaves` may refer only to the parts before it. */
export function grammar(parts, maxDepth = 4) {
  return fc.letrec((tie) =>
    Object.fromEntries(
      Object.entries(parts).map(([name, { leaves, templates = leaves, weight = 1 }]) => [
        name,
        fc.oneof({ maxDepth, depthIdentifier: 'program' }, fill(leaves, tie), {
          weight,
          arbitrary: fill(templates, tie),
        }),
      ]),
    ),
  );
}

/** The titles that Node registers, or undefined if loading throws. */
export function reallyRegistered(program, U) {
  const titles = [];
  let prefix = '';
  const test = (title) => void titles.push(prefix + title);
  test.describe = (title, body) => {
    const outer = prefix;
    prefix += `${title}>`;
    try {
      body();
    } finally {
      prefix = outer;
    }
  };
  try {
    vm.runInNewContext(`'use strict'; const f = () => {}; ${program}`, { test, U }, { timeout: 1000 });
    return titles;
  } catch {
    return undefined;
  }
}
