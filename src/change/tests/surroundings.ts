// What changed around a test's assertions that may change what they prove: its actions, its stubs and its imports.
import type { BodyFacts } from '../../scope/bodies/facts.js';
import type { Alteration } from './expectations.js';
import { takePairs } from './suite.js';

/** Methods that do the same to the product are one kind of action. */
const ACTIONS = [
  /\.(click|dblclick|tap|check|uncheck|setChecked|selectOption|press|dispatchEvent)\(/,
  /\.(fill|type|pressSequentially|insertText|clear|setInputFiles|setFiles)\(/,
  /\.(goto|reload|goBack|goForward)\(/,
  /\.(hover|dragTo|dragAndDrop)\(/,
  /request\.(post|put|patch|delete)\(/,
];
const STUB = /\.(route\w*|fulfill|setContent|addInitScript|add(Script|Style)Tag)\(/;
const SCRIPT = /\.\$*eval\w*\(/;

/** The steps of `from` that `other` has no match for, by text or else by `kindOf`. */
function unmatchedSteps(from: BodyFacts, other: BodyFacts, kindOf: (step: string) => string | undefined): string[] {
  const stepsOf = ({ steps, stepsAround }: BodyFacts): Set<{ text: string }> =>
    new Set([...stepsAround, ...steps].filter(kindOf).map((text) => ({ text })));
  const [rest, others] = [stepsOf(from), stepsOf(other)];
  takePairs(rest, others, ({ text }) => text);
  takePairs(rest, others, ({ text }) => kindOf(text));
  return [...rest].map(({ text }) => text);
}

function changed(cause: string, before: string, after: string): Alteration {
  return { kind: 'changed-check', cause, detail: `Before: ${before}\nAfter:  ${after}` };
}

export function changedSurroundings(base: BodyFacts, head: BodyFacts): Alteration[] {
  const actions = unmatchedSteps(base, head, (step) => ACTIONS.find((each) => each.test(step))?.source);
  // A script that feeds no new assertion is there for what it does to the page.
  const isStub = (step: string): boolean =>
    STUB.test(step) || (SCRIPT.test(step) && !head.assertions.some(({ subject }) => subject.includes(step)));
  const stubs = unmatchedSteps(head, base, (step) => (isStub(step) ? step : undefined));
  const swapped = [...head.sources].flatMap(([name, now]) => {
    const old = base.sources.get(name);
    const isOther = old && old.file !== now.file && old.code !== now.code;
    return isOther
      ? [changed('It calls another function of the same name', `${name} of ${old.file}`, `${name} of ${now.file}`)]
      : [];
  });
  return [
    ...actions.map((step) => changed('An action was removed', step, 'nothing')),
    ...stubs.map((step) => changed('It has a new stub or script', 'nothing', step)),
    ...swapped,
  ];
}
