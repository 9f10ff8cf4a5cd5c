import { version } from '../../package.json';
import { distinct, groupBy } from '../model/collections.js';
import type { LeafIdentity } from '../model/identity.js';
import { leafKey } from '../model/leaf.js';
import type { MutantResult } from '../model/mutants.js';
import { inertJson } from '../model/text.js';
import type { Verdict } from '../model/verdict.js';
import type { Screen } from './screen.js';

const STATUSES = { noticed: 'Killed', unnoticed: 'Survived', unreached: 'NoCoverage', ignored: 'Ignored' };

function testsOf({ ranBy, noticedBy }: MutantResult): LeafIdentity[] {
  return noticedBy ? [...ranBy, noticedBy] : ranBy;
}

/** The viewer highlights TypeScript, which covers JavaScript, and markup with scripts in it. */
function languageOf(file: string): string {
  return /\.[cm]?[jt]sx?$/.test(file) ? 'typescript' : 'html';
}

/** The mutants in mutation-testing-report-schema, which Stryker's viewer and dashboard read. */
export function renderStrykerReport({ mutants = [] }: Verdict, { readSource, redact }: Screen): string {
  const tests = distinct(mutants.flatMap(testsOf), leafKey);
  const ids = new Map(tests.map((test, index) => [leafKey(test), String(index)]));
  const idOf = (test: LeafIdentity): string | undefined => ids.get(leafKey(test));

  const files = [...groupBy(mutants, ({ file }) => [file])].map(([file, own]) => {
    const source = readSource(file) ?? '';
    const entries = own.map((mutant) => ({
      id: mutant.id,
      mutatorName: mutant.mutator,
      replacement: mutant.replacement,
      location: {
        start: { line: mutant.line, column: mutant.column },
        end: { line: mutant.endLine, column: mutant.endColumn },
      },
      status: STATUSES[mutant.status],
      statusReason: mutant.reason,
      coveredBy: testsOf(mutant).map(idOf),
      killedBy: mutant.noticedBy && [idOf(mutant.noticedBy)],
    }));
    return [file, { language: languageOf(file), source: redact?.(source) ?? source, mutants: entries }];
  });
  const testFiles = [...groupBy(tests, ({ file }) => [file])].map(([file, own]) => [
    file,
    { tests: own.map((test) => ({ id: idOf(test), name: test.titlePath.join(' › ') })) },
  ]);
  const report = {
    schemaVersion: '2',
    framework: { name: 'leafproof', version },
    // Required, and used only for colours. These are Stryker's defaults.
    thresholds: { high: 80, low: 60 },
    files: Object.fromEntries(files),
    testFiles: Object.fromEntries(testFiles),
  };
  return `${inertJson(report)}\n`;
}
