// `expect` and `node:assert`, as terms that record the assertions made through them.
import type { Node } from '@babel/types';
import { unwrap } from '../interpreter/language/syntax.js';
import { Closure } from '../interpreter/runtime/callables.js';
import { Arr, isPrimitive, Obj, objectOf, Pattern, type Value } from '../interpreter/runtime/values.js';
import { branchOn } from './branches.js';
import { callFunction } from './calls.js';
import { checksSince, markOf } from './catches.js';
import { type Assertion, isWait } from './facts.js';
import { isFixed, mayAlwaysHold, type Operand, whyAlwaysTrue } from './flaws.js';
import { partsOf } from './parts.js';
import type { CallSite } from './reached.js';
import { spellOnce, textOf } from './spelling.js';
import { compose, Instance, Pending, print, printConstants, settle, Term } from './terms.js';
import type { Trace } from './trace.js';

interface Claim {
  subject: string;
  label: string;
  subjectNode?: Node;
  negated: boolean;
  isLiteral: boolean;
  /** The call that gave the subject. */
  site: CallSite;
  value: Value;
  /** It awaits or polls its subject. */
  waits?: boolean;
}

const LONGEST_LABEL = 100;
/** What is recorded is kept, so it costs more than a step. */
const ASSERTION_FUEL = 60;
const PATIENCE = new Set<unknown>(['timeout', 'intervals']);
const ASYMMETRIC = /expect\.(not\.)?(any|anything|closeTo|\w+Containing|\w+Matching|arrayOf)\(/;

const WEB_FIRST =
  /^to(Be(Attached|Checked|Disabled|Editable|Empty|Enabled|Focused|Hidden|InViewport|OK|Visible)|Contain(Text|Class)|Have(Accessible\w+|Attribute|Class|Count|CSS|Id|JSProperty|Role|Screenshot|Text|Title|URL|Values?)|MatchAriaSnapshot|Pass)$/;

function index(trace: Trace, claim: Claim, matcher: string, { node, value }: Operand, site: CallSite): Term {
  const {
    subject,
    subjectNode,
    negated,
    waits,
    site: { scope },
  } = claim;
  const expected = node ? print(value) : '';
  const text = `${negated ? 'not.' : ''}${matcher}(${expected})`;
  const isConstant = !!scope && isFixed(trace, subjectNode, scope) && (!node || isFixed(trace, node, scope));
  const holds = node ? subject === expected : /Falsy|Null|Undefined|fail/.test(matcher) !== Boolean(claim.value);
  const given = { node: subjectNode, value: waits ? settle(claim.value) : claim.value };
  const reason = scope && !isConstant ? whyAlwaysTrue(text, given, { node, value }, scope) : undefined;
  const isAsync = waits || WEB_FIRST.test(matcher);
  const check = trace.reached.add({
    site,
    form: matcher.startsWith('assert.') ? 'node-assert' : 'expect',
    subject,
    expected,
    claim: text,
    isConstant,
    isVacuous: isConstant && holds !== negated,
    isAsync: isAsync || trace.awaited !== trace.stack.at(-1)?.awaited,
    flaw: reason ? { kind: 'cannot-fail', reason } : undefined,
  });
  return isAsync ? new Pending(undefined, [check]) : new Term('an assertion');
}

/** How long a matcher waits is no part of what it expects. */
function withoutPatience(value: Value): Value[] {
  if (!(value instanceof Obj) || ![...value.props.keys()].some((key) => PATIENCE.has(key))) return [value];
  const rest = [...value.props].filter(([key]) => !PATIENCE.has(key));
  return rest.length > 0 ? [objectOf(Object.fromEntries(rest) as Record<string, Value>)] : [];
}

function circumstancesOf({
  guards,
  stack,
  pass,
  mayNotRun,
}: Trace): Pick<Assertion, 'isConditional' | 'mayNotRun' | 'guard' | 'followsReturn'> {
  return {
    isConditional:
      guards.length > 0 || pass.mayHaveJumped || stack.some(({ mayHaveLeft, isBody }) => mayHaveLeft && !isBody),
    mayNotRun,
    guard: guards.map(print).join(),
    followsReturn: stack.some(({ mayHaveLeft }) => mayHaveLeft),
  };
}

/** An explicit wait or a guarded `throw` can be disarmed like an assertion, so it is traced as one. */
export function recordWait(trace: Trace, subject: string, matcher: string, args: Value[]): void {
  if (trace.isIndexing) return;
  const expected = args.flatMap(withoutPatience).map(print).join();
  const plain = { negated: false, isLoose: false, isTrivial: false, isAsync: matcher !== 'throw', parts: [] };
  const texts = { subject, label: subject, matcher, expected, constants: expected, written: { subject, expected } };
  trace.assertions.push({ ...texts, ...plain, ...circumstancesOf(trace) });
}

/** Traces a matcher of the project's own, and gives its source without the formatting. */
function followMatcher(trace: Trace, matcher: Closure, { value, negated }: Claim, args: Value[]): string {
  const { muted } = trace;
  const before = muted.length;
  if (!negated) callFunction(trace, matcher, [value, ...args], new Term('this'));
  // A failure that it catches becomes its answer, so it is not lost.
  muted.length = before;
  return textOf(matcher.node, matcher.scope.source)
    .replace(/\s+/g, ' ')
    .replaceAll('"', "'")
    .replace(/;|,(?= [)\]}])/g, '');
}

function record(trace: Trace, claim: Claim, matcher: string, args: Value[], nodes: Node[], site: CallSite): Term {
  trace.burn(ASSERTION_FUEL);
  if (trace.isIndexing)
    return index(trace, claim, matcher, { node: args.length > 0 ? nodes[0] : undefined, value: args[0] }, site);
  const own = trace.run.matchers.findLast(({ props }) => props.has(matcher))?.props.get(matcher);
  const definition = own instanceof Closure ? followMatcher(trace, own, claim, args) : undefined;
  // A matcher that always passes checks only what it asserts inside.
  if (definition?.match(/\bpass\b(: true\b)?/g)?.every((each) => each !== 'pass')) return new Term('an assertion');
  const values = /^assert|^to(Be|(Strict)?Equal|MatchObject)$/.test(matcher) ? args : args.flatMap(withoutPatience);
  const expected = values.map(print).join(', ');
  const hasPattern = values.some((value) =>
    (value instanceof Arr ? value.items : [value]).some((item) => item instanceof Pattern),
  );
  trace.burn((expected.length + claim.subject.length) >> 6);
  const isAsync = claim.waits || WEB_FIRST.test(matcher) || (own instanceof Closure && own.node.async === true);
  if (!isAsync) trace.lastImmediate = site.node;
  const written = {
    subject: claim.subjectNode ? spellOnce(claim.subjectNode) : '',
    expected: nodes.slice(0, values.length).map(spellOnce).join(),
  };
  const isReflexive = written.subject === written.expected || (claim.value instanceof Term && claim.value === args[0]);
  trace.mayBeFlawed ||= isReflexive || mayAlwaysHold(`${claim.negated ? 'not.' : ''}${matcher}(${expected})`);
  trace.assertions.push({
    subject: claim.subject,
    label: claim.label,
    matcher,
    negated: claim.negated,
    expected,
    constants: values.map(printConstants).join(', '),
    isLoose: hasPattern || ASYMMETRIC.test(expected) || /^new RegExp|ignoreCase: true/.test(expected),
    ...circumstancesOf(trace),
    isAsync,
    parts: claim.negated ? [] : partsOf(claim.value, matcher, values[0]),
    isTrivial: claim.isLiteral,
    written,
    definition,
  });
  return new Term('an assertion');
}

function claimAbout(trace: Trace, value: Value, subjectNode: Node | undefined, site: CallSite): Claim {
  if (trace.isIndexing) {
    const mark = markOf(trace);
    // A function is retried or is expected to throw, and so is a promise whose rejection is asserted.
    const retried = value instanceof Closure ? branchOn('handler', undefined, site.name, site.source) : undefined;
    const given = trace.reached.within(retried, () =>
      value instanceof Closure ? callFunction(trace, value, []) : value,
    );
    for (const check of checksSince(trace, mark, value))
      check.catcher = { ...site, reason: 'an assertion about it', isHandled: true };
    return { subject: print(given), label: '', subjectNode, negated: false, isLiteral: false, site, value };
  }
  // What the project's own function gives says less about the subject than the call does.
  const binding = subjectNode?.type === 'Identifier' && isPrimitive(value) && site.scope?.find(subjectNode.name);
  const call = subjectNode?.type === 'CallExpression' ? trace.lastCall : binding && trace.results.get(binding);
  const isCall = typeof call === 'string' && !(value instanceof Term || value instanceof Instance);
  const isCallback = value instanceof Closure;
  const subject = isCall && !isCallback ? call : print(isCallback ? callFunction(trace, value, []) : value);
  const isClear = subject.length <= LONGEST_LABEL && /^(?!undefined)[a-z]/i.test(subject);
  const label =
    isClear || !subjectNode
      ? subject
      : textOf(subjectNode, site.source).replace(/(?<!\s)\s*\n\s*(\.?)/g, (_, dot: string) => dot || ' ');
  const isLiteral =
    isPrimitive(value) && /Literal$|^UnaryExpression$/.test(subjectNode ? unwrap(subjectNode).type : '');
  return { subject, label, subjectNode, negated: false, isLiteral, site, value };
}

function matchers(trace: Trace, claim: Claim, wrapsAssertions: boolean): Term {
  const member = (key: string): Value => {
    if (key === 'not') return matchers(trace, { ...claim, negated: !claim.negated }, false);
    if (key === 'resolves' || key === 'rejects') return matchers(trace, { ...claim, waits: true }, false);
    // Chai's chains begin so, and may end in a mere property.
    if (trace.isIndexing && /^(to|is|be|has|have)$/.test(key)) {
      trace.reached.add({ site: claim.site, form: 'library', subject: claim.subject });
      return new Term('an assertion');
    }
    // `toPass` only retries the assertions inside it.
    if (key === 'toPass' && wrapsAssertions) return new Term(key, { call: () => undefined });
    return new Term(key, {
      kind: 'unmatched',
      site: claim.site,
      call: (args, nodes, site) => record(trace, claim, key, args, nodes, site),
    });
  };
  return new Term(`expect(${claim.subject})`, { kind: 'unmatched', site: claim.site, member });
}

function asymmetric(name: string): Term {
  return new Term(name, {
    member: (key) => asymmetric(`${name}.${key}`),
    call: (args) => compose(args, (texts) => `${name}(${texts.join(', ')})`),
  });
}

export function expectTerm(trace: Trace, waits = false): Term {
  const expect: Term = new Term('expect', {
    member(key) {
      if (key === 'soft') return expect;
      if (key === 'poll') return expectTerm(trace, true);
      return key === 'extend' || key === 'configure'
        ? new Term(key, { call: () => expect })
        : asymmetric(`expect.${key}`);
    },
    call([subject], [node], site) {
      const before = trace.assertions.length;
      const claim = claimAbout(trace, subject, node, site);
      return matchers(trace, waits ? { ...claim, waits } : claim, !trace.assertions.slice(before).every(isWait));
    },
  });
  return expect;
}

/** `name` is the method, as far as the way to it tells. */
export function assertTerm(trace: Trace, name: string): Term {
  const method = /^(not)?(deep)?(strict)?equal$|match$|throws?$|rejects?$|^fail$|^ifError$/i.test(name) ? name : 'ok';
  return new Term('assert', {
    member: (key) => assertTerm(trace, key),
    call([subject, ...rest], [node, ...nodes], site) {
      const expected = /equal|match/i.test(method) ? rest.slice(0, 1) : [];
      const positive = method.replace(/^(?:not|doesNot)(.)/, (_, initial: string) => initial.toLowerCase());
      const claim = { ...claimAbout(trace, subject, node, site), negated: positive !== method };
      return record(trace, claim, `assert.${positive}`, expected, nodes, site);
    },
  });
}
