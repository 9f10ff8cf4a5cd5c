import { groupBy } from '../model/collections.js';
import { fullTitle, placeName, type TitledPlace, titleKey } from '../model/leaf.js';
import { formatNumber, plural } from '../model/text.js';
import type { Finding, Verdict } from '../model/verdict.js';
import { KINDS } from '../reconcile/kinds.js';
import { scoreOf } from '../reconcile/rules/mutants.js';

/** Findings that a reader deals with as one problem. */
export interface FindingGroup extends Pick<Finding, 'kind' | 'severity' | 'cause' | 'remedy'> {
  findings: Finding[];
}

const KIND_ORDER = Object.keys(KINDS);

const isOutdated = ({ kind }: Finding): boolean => kind === 'stale-source';

/** Outdated evidence leaves tests without a result, which is no news beside the files that changed. */
function withoutEchoes(findings: Finding[]): Finding[] {
  return findings.some(isOutdated) ? findings.filter(({ kind }) => kind !== 'not-run') : findings;
}

/** Groups by kind and cause. Errors come before warnings, then kinds in the order of their table. */
export function groupFindings(findings: Finding[]): FindingGroup[] {
  const alike = groupBy(withoutEchoes(findings), ({ kind, severity, cause, remedy }) => [
    JSON.stringify([kind, severity, kind === 'stale-source' || cause, remedy]),
  ]);
  const groups = [...alike.values()].map((same) => {
    const { kind, severity, remedy } = same[0] as Finding;
    const cause = [...new Set(same.map((finding) => finding.cause))].join(', or ') || undefined;
    return { kind, severity, cause, remedy, findings: same };
  });
  return groups.sort((a, b) => rank(a) - rank(b));
}

function rank({ kind, severity }: FindingGroup): number {
  return KIND_ORDER.indexOf(kind) + (severity === 'warning' ? KIND_ORDER.length : 0);
}

/** Why the check failed, with the mark that joins it to the counts. */
function failureLead({ failure, findings, mutants }: Verdict): string {
  if (!failure) return '';
  if (failure === 'could-not-measure') return 'The run could not be measured: ';
  if (failure === 'not-proven') return `Not every ${mutants?.length ? 'fault is noticed' : 'test is proven'}: `;
  const failed = findings.filter(({ kind, severity }) => severity === 'error' && KINDS[kind].failure === failure);
  const tests = new Set(failed.flatMap(({ file, titlePath }) => (titlePath ? titleKey({ file, titlePath }) : [])));
  if (tests.size === 0) return 'The run failed; ';
  // Such a test may well have passed.
  const isRedCheck = failed.some(({ kind }) => kind === 'not-red');
  return `${plural(tests.size, 'test')} failed${isRedCheck ? ' the red check' : ''}; `;
}

export function projectName(project: string): string {
  return project || '(unnamed)';
}

/** `[chromium, webkit]`, or nothing for the one unnamed project of a config that lists none. */
export function projectList(projects: string[] = []): string {
  return projects.some(Boolean) ? `[${projects.map(projectName).join(', ')}]` : '';
}

export function placeWithProjects(place: TitledPlace & { projects?: string[] }): string {
  return [placeName(place), projectList(place.projects)].filter(Boolean).join(' ');
}

/** A finding that the baseline accepted, with the reason given there. */
export function acceptedName({ kind, reason, ...test }: Verdict['accepted'][number]): string {
  return `${kind}: ${fullTitle(test)}${reason ? ` (${reason})` : ''}`;
}

export function groupTitle({ kind, findings }: FindingGroup): string {
  const heading = KINDS[kind].summary;
  return findings.length > 1 ? `${heading} (${formatNumber(findings.length)})` : heading;
}

/** Stands for the findings that a format has no room for. */
export function moreFindings(hidden: Finding[]): string {
  const files = plural(new Set(hidden.map(({ file }) => file)).size, 'file');
  return `… and ${formatNumber(hidden.length)} more in ${files} (--format json lists all)`;
}

/** The verdict in one sentence, to follow its outcome. */
export function resultSentence(verdict: Verdict): string {
  const { counts, findings } = verdict;
  const changed = new Set(findings.filter(isOutdated).map(({ file }) => file)).size;
  if (changed > 0 && withoutEchoes(findings).every((each) => isOutdated(each) || each.severity !== 'error'))
    return `The evidence is outdated: ${plural(changed, 'file')} changed. Run the tests again.`;
  const errors = findings.filter((finding) => finding.severity === 'error').length;
  const groups = groupFindings(findings).length;
  const leftOut = [
    counts.leftOut && plural(counts.leftOut, 'test'),
    counts.filesLeftOut && plural(counts.filesLeftOut, 'spec file'),
  ].filter(Boolean);
  const tally = [
    ...(verdict.mutants ? mutantTally(verdict) : reach(verdict)),
    errors > 0 && plural(errors, 'error'),
    findings.length > errors && plural(findings.length - errors, 'warning'),
    `${formatNumber(counts.waived)} waived`,
    leftOut.length > 0 && !verdict.mutants && `${leftOut.join(' and ')} left out`,
    counts.deferred !== undefined && `${formatNumber(counts.deferred)} deferred to other lanes`,
    counts.excluded > 0 && `${plural(counts.excluded, 'file')} excluded`,
  ];
  const lead = verdict.static ? 'Source only, nothing was run: ' : failureLead(verdict);
  const grouping = groups < findings.length ? ` (findings shown in ${plural(groups, 'group')})` : '';
  return `${lead}${tally.filter(Boolean).join(', ')}${grouping}`;
}

function mutantTally({ mutants = [], notMutated = [] }: Verdict): (string | false)[] {
  const { noticed, judged, percent } = scoreOf(mutants);
  const unreached = mutants.filter(({ status }) => status === 'unreached').length;
  return [
    judged > 0
      ? `${formatNumber(noticed)} of ${plural(judged, 'mutant')} noticed (${percent}%)`
      : 'no mutant was judged',
    unreached > 0 && `${formatNumber(unreached)} unreached`,
    mutants.length > judged && `${formatNumber(mutants.length - judged)} ignored`,
    notMutated.length > 0 && `${plural(notMutated.length, 'file')} not mutated`,
  ];
}

/** How many tests the check covered. One that ran nothing has proven none. */
function reach({ outcome, static: sourceOnly, counts }: Verdict): string[] {
  const { owed, proven, compared, assertions, assertionsProven = 0, assertionsNotMeasured } = counts;
  const comparison = compared === undefined ? [] : [`${plural(compared, 'test')} compared with the merge base`];
  if (sourceOnly) return comparison.length > 0 ? comparison : [`${plural(owed, 'test')} checked`];
  const tests = `${formatNumber(proven)} of ${plural(owed, 'test')}`;
  const subject = assertions
    ? `${proven === owed ? plural(owed, 'test') : tests} and ${formatNumber(assertionsProven)} of ${plural(assertions, 'assertion')}`
    : tests;
  return [
    `${subject} proven${outcome === 'red-verified' ? ' red' : ''}`,
    ...(assertionsNotMeasured ? [`${plural(assertionsNotMeasured, 'assertion')} not measured`] : []),
    ...comparison,
  ];
}

export function excludedName({ file, reason }: Verdict['excluded'][number]): string {
  return `${file}: ${reason}`;
}
