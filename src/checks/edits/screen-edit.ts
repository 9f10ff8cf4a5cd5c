import { rolesIn } from '../../change/files.js';
import { titleKey } from '../../model/leaf.js';
import { type Problem, wholeFile } from '../../model/problem.js';
import type { Rules } from '../../model/rules.js';
import type { Verdict } from '../../model/verdict.js';
import type { Project } from '../../project/project.js';
import { KINDS } from '../../reconcile/kinds.js';
import { staticVerdict } from '../../reconcile/verdict.js';
import { compareEdit, type Texts } from './compare-edit.js';

export function productChanges(files: string[], cause: string): Problem[] {
  return files.map((file) => ({ kind: 'product-changed', ...wholeFile(file), cause }));
}

/**
 * Says whether `edit` may be written: it touches only test code, and loses or weakens no test. `own` are the title keys
 * of the tests that the same piece of work wrote; their expectations may still be corrected, but not weakened.
 */
export async function screenEdit(project: Project, rules: Rules, edit: Texts, own: Set<string>): Promise<Verdict> {
  const { before, after, problems, origins } = await compareEdit(project, rules, {}, edit);
  const isCorrection = ({ kind, file, titlePath = [] }: Problem): boolean => {
    const key = titleKey({ file, titlePath });
    return kind === 'changed-expectation' && own.has(titleKey(origins.get(key) ?? { file, titlePath }));
  };
  // A new test with no assertion loses nothing. Its run will show it, and it can be repaired.
  const losses = problems
    .filter(({ kind }) => kind !== 'new-without-assertion')
    .map(
      (problem): Problem =>
        KINDS[problem.kind].severity === 'warning' && !isCorrection(problem) ? { ...problem, firm: true } : problem,
    );
  const roleOf = rolesIn(before, after, Object.keys(edit));
  const product = Object.keys(edit).filter((file) => roleOf(file) !== 'test');
  return staticVerdict([
    ...productChanges(product, 'the agent edited it, so none of that edit was applied'),
    ...losses,
  ]);
}
