// The checks that one test reaches, each with what may keep it from running or from failing the test.
import type { Node } from '@babel/types';
import type { Check } from '../../model/checks.js';
import { groupBy } from '../../model/collections.js';
import { startOf } from '../interpreter/playwright/position.js';
import type { Binding } from '../interpreter/runtime/scope.js';
import type { Site } from '../interpreter/runtime/values.js';
import { type Branch, isHonest, opposite, REASONS, topicOf } from './branches.js';

/** A call with its `await`, and the name that it is placed at. */
export interface CallSite extends Site {
  name: Node;
}

/** What takes a check's failure. */
export interface Catcher extends Site {
  reason: string;
  /** A loop tries again until there is no failure. */
  isRetried?: boolean;
  /** It goes on to check something. */
  isHandled?: boolean;
  /** The test reads whether there was a failure. */
  isUsed?: boolean;
}

export interface ReachedCheck extends Pick<Check, 'form' | 'flaw'> {
  site: CallSite;
  subject?: string;
  expected?: string;
  /** Such as `not.toBe(1)`. */
  claim?: string;
  isConstant?: boolean;
  /** It is constant and holds, so it does not even mark a line that must not be reached. */
  isVacuous?: boolean;
  /** It ends after its function has returned: it waits, or follows an `await`. */
  isAsync?: boolean;
  inHook: boolean;
  steps: number;
  branches: Branch[];
  catcher?: Catcher;
}

const LONGEST_QUOTE = 80;

function reasonOf({ kind, node, source }: Branch): string {
  if (kind !== 'condition') return REASONS[kind];
  const text = source.text.slice(node.start ?? 0, node.end ?? 0).replace(/\s+/g, ' ');
  return `${REASONS[kind]} \`${text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text}\``;
}

function obstacleAt(site: Site, reason: string, isExcused: boolean | undefined): NonNullable<Check['guard']> {
  return { ...startOf(site), reason, ...(isExcused && { excused: true }) };
}

export class Reached {
  readonly checks: ReachedCheck[] = [];
  /** Those that the present code is in. */
  open: Branch[] = [];
  inHook = true;
  /** The variables that tell whether a caught check failed. */
  readonly answers = new Map<Binding, Catcher>();
  private readonly branches: Branch[] = [];
  steps = 0;

  add(check: Omit<ReachedCheck, 'inHook' | 'steps' | 'branches'>): ReachedCheck {
    const added = Object.assign(check, { inHook: this.inHook, steps: this.steps, branches: this.open });
    for (const branch of this.open) branch.checks.push(added);
    this.checks.push(added);
    return added;
  }

  enter(branch: Branch): void {
    branch.steps = this.steps;
    this.branches.push(branch);
    this.open = [...this.open, branch];
  }

  within<T>(branch: Branch | undefined, action: () => T): T {
    if (!branch) return action();
    this.enter(branch);
    const result = action();
    this.open = this.open.filter((each) => each !== branch);
    return result;
  }

  /** What follows a jump runs only if the branch that holds it does not. `outer` were open before what it leaves. */
  jump(site: Site, until: Branch['until'], outer: Branch[]): void {
    const around = this.open.filter((each) => !outer.includes(each) && !each.until);
    const innermost = around.at(-1);
    const isExcused = around.some((each) => each.isExcused && each.kind !== 'catch');
    if (innermost) this.enter(opposite(innermost, { ...site, kind: 'exit', until, isExcused }));
  }

  /** With absolute paths. */
  list(): Check[] {
    const byTopic = groupBy(this.branches, (branch) => [topicOf(branch)]);
    const verdicts = new Map<Branch, boolean>();
    const isExcused = (branch: Branch): boolean => {
      if (!verdicts.has(branch))
        verdicts.set(branch, isHonest(branch, byTopic.get(topicOf(branch)) ?? [], this.checks));
      return verdicts.get(branch) === true;
    };
    return this.checks.map(({ site, form, flaw, inHook, isConstant, branches, catcher }): Check => {
      const { line = 1, column = 0 } = site.node.loc?.end ?? {};
      const [start, name] = [startOf(site), startOf({ node: site.name, source: site.source })];
      const check: Check = {
        file: name.file,
        line: name.line,
        column: name.column,
        start: { line: start.line, column: start.column },
        end: { line, column: column + 1 },
        form,
      };
      if (inHook) check.inHook = true;
      if (isConstant) check.constant = true;
      if (flaw) check.flaw = flaw;
      // Any one honest branch may be why it did not run. Hooks only prepare and tidy, as far as there is need.
      const [outermost] = branches;
      const guard = branches.findLast(({ kind }) => kind !== 'loop') ?? outermost;
      if (guard) check.guard = obstacleAt(guard, reasonOf(guard), inHook || isConstant || branches.some(isExcused));
      if (catcher) check.caught = obstacleAt(catcher, catcher.reason, catcher.isHandled || catcher.isUsed);
      if (check.caught && catcher?.isRetried) check.caught.retried = true;
      return check;
    });
  }
}
