// `expect` and `node:assert`, as terms that record the assertions made through them.
import type { Node } from '@babel/types';
import { unwrap } from '../interpreter/language/syntax.js';
import { Closure } from '../interpreter/runtime/callables.js';
import { Arr, isPrimitive, Obj, objectOf, Pattern, type Value } from '../interpreter/runtime/values.js';
import { callFunction } from './calls.js';
import { spellOnce } from './spelling.js';
import { compose, Instance, print, printConstants, Term } from './terms.js';
import type { Trace } from './trace.js';

interface Claim {
  subject: string;
  label: string;
  subjectNode?: Node;
  negated: boolean;
  isLiteral: boolean;
}

const LONGEST_LABEL = 100;
/** What is recorded is kept, so it costs more than a step. */
const ASSERTION_FUEL = 60;
const PATIENCE = new Set<unknown>(['timeout', 'intervals']);
const ASYMMETRIC = /expect\.(not\.)?(any|anything|closeTo|\w+Containing|\w+Matching|arrayOf)\(/;

/** How long a matcher waits is no part of what it expects. */
function withoutPatience(value: Value): Value[] {
  if (!(value instanceof Obj) || ![...value.props.keys()].some((key) => PATIENCE.has(key))) return [value];
  const rest = [...value.props].filter(([key]) => !PATIENCE.has(key));
  return rest.length > 0 ? [objectOf(Object.fromEntries(rest) as Record<string, Value>)] : [];
}

function record(trace: Trace, claim: Claim, matcher: string, args: Value[], nodes: Node[]): Term {
  const values = /^assert|^to(Be|(Strict)?Equal|MatchObject)$/.test(matcher) ? args : args.flatMap(withoutPatience);
  const expected = values.map(print).join(', ');
  const hasPattern = values.some((value) =>
    (value instanceof Arr ? value.items : [value]).some((item) => item instanceof Pattern),
  );
  trace.burn(ASSERTION_FUEL + ((expected.length + claim.subject.length) >> 6));
  trace.assertions.push({
    subject: claim.subject,
    label: claim.label,
    matcher,
    negated: claim.negated,
    expected,
    constants: values.map(printConstants).join(', '),
    isLoose: hasPattern || ASYMMETRIC.test(expected) || /^new RegExp|ignoreCase: true/.test(expected),
    isConditional: trace.guards.length > 0 || trace.stack.some(({ mayHaveLeft, isBody }) => mayHaveLeft && !isBody),
    mayNotRun: trace.mayNotRun,
    guard: trace.guards.map(print).join(),
    followsReturn: trace.stack.some(({ mayHaveLeft }) => mayHaveLeft),
    isTrivial: claim.isLiteral,
    written: {
      subject: claim.subjectNode ? spellOnce(claim.subjectNode) : '',
      expected: nodes.slice(0, values.length).map(spellOnce).join(),
    },
  });
  return new Term('an assertion');
}

function claimAbout(trace: Trace, value: Value, subjectNode: Node | undefined, source: string): Claim {
  // What the project's own function gives says less about the subject than the call does.
  const isCall = subjectNode?.type === 'CallExpression' && !(value instanceof Term || value instanceof Instance);
  const isCallback = value instanceof Closure;
  const subject = isCall && !isCallback ? trace.lastCall : print(isCallback ? callFunction(trace, value, []) : value);
  const isClear = subject.length <= LONGEST_LABEL && /^(?!undefined)[a-z]/i.test(subject);
  const label =
    isClear || !subjectNode
      ? subject
      : source
          .slice(subjectNode.start ?? 0, subjectNode.end ?? 0)
          .replace(/(?<!\s)\s*\n\s*(\.?)/g, (_, dot: string) => dot || ' ');
  const isLiteral =
    isPrimitive(value) && /Literal$|^UnaryExpression$/.test(subjectNode ? unwrap(subjectNode).type : '');
  return { subject, label, subjectNode, negated: false, isLiteral };
}

function matchers(trace: Trace, claim: Claim, wrapsAssertions: boolean): Term {
  const member = (key: string): Value => {
    if (key === 'not') return matchers(trace, { ...claim, negated: !claim.negated }, false);
    if (key === 'resolves' || key === 'rejects') return matchers(trace, claim, false);
    // `toPass` only retries the assertions inside it.
    if (key === 'toPass' && wrapsAssertions) return new Term(key, { call: () => undefined });
    return new Term(key, { call: (args, nodes) => record(trace, claim, key, args, nodes) });
  };
  return new Term(`expect(${claim.subject})`, { member });
}

function asymmetric(name: string): Term {
  return new Term(name, {
    member: (key) => asymmetric(`${name}.${key}`),
    call: (args) => compose(args, (texts) => `${name}(${texts.join(', ')})`),
  });
}

export function expectTerm(trace: Trace): Term {
  const expect: Term = new Term('expect', {
    member(key) {
      if (key === 'soft' || key === 'poll') return expect;
      return key === 'extend' || key === 'configure'
        ? new Term(key, { call: () => expect })
        : asymmetric(`expect.${key}`);
    },
    call([subject], [node], source) {
      const before = trace.assertions.length;
      const claim = claimAbout(trace, subject, node, source);
      return matchers(trace, claim, trace.assertions.length > before);
    },
  });
  return expect;
}

/** `name` is the method, as far as the way to it tells. */
export function assertTerm(trace: Trace, name: string): Term {
  const method = /^(not)?(deep)?(strict)?equal$|match$|throws?$|rejects?$|^fail$|^ifError$/i.test(name) ? name : 'ok';
  return new Term('assert', {
    member: (key) => assertTerm(trace, key),
    call([subject, ...rest], [node, ...nodes], source) {
      const expected = /equal|match/i.test(method) ? rest.slice(0, 1) : [];
      const positive = method.replace(/^(?:not|doesNot)(.)/, (_, initial: string) => initial.toLowerCase());
      const claim = { ...claimAbout(trace, subject, node, source), negated: positive !== method };
      return record(trace, claim, `assert.${positive}`, expected, nodes);
    },
  });
}
