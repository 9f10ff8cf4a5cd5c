import { hash } from 'node:crypto';
import path from 'node:path';
import { version } from '../../package.json';
import type { TitledPlace } from '../model/leaf.js';
import { inertJson, inertLine, inertLines } from '../model/text.js';
import type { Finding, Verdict } from '../model/verdict.js';
import { KINDS } from '../reconcile/kinds.js';
import type { Screen } from './screen.js';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
const RULE_IDS = Object.keys(KINDS);

/** SARIF 2.1.0, with one result for each finding, in the verdict's order. It holds no time and no absolute path. */
export function renderSarif(verdict: Verdict, _screen: Screen, folder: string): string {
  const { outcome, failure, static: sourceOnly, counts, notes, findings } = verdict;
  const rules = Object.entries(KINDS).map(([id, { summary, remedy, severity }]) => ({
    id,
    shortDescription: { text: summary },
    fullDescription: { text: `${summary}. ${remedy}` },
    help: { text: remedy },
    defaultConfiguration: { level: severity },
  }));
  const fingerprintsOf = fingerprinter(folder);
  const run = {
    tool: { driver: { name: 'leafproof', semanticVersion: version, rules } },
    columnKind: 'utf16CodeUnits',
    results: findings.map((finding) => ({
      ruleId: finding.kind,
      ruleIndex: RULE_IDS.indexOf(finding.kind),
      level: finding.severity,
      message: { text: messageOf(finding) },
      locations: [{ physicalLocation: locationOf(finding, folder) }],
      relatedLocations: finding.related?.map((place, id) => ({
        id,
        message: { text: place.label },
        physicalLocation: locationOf(place, folder),
      })),
      partialFingerprints: fingerprintsOf(finding),
    })),
    properties: { outcome, failure, static: sourceOnly, counts, notes },
  };
  return `${inertJson({ $schema: SCHEMA, version: '2.1.0', runs: [run] }, 2)}\n`;
}

function messageOf({ message, detail, remedy }: Finding): string {
  const own = detail && !message.includes(detail) ? inertLines(detail) : [];
  const text = [inertLine(message), ...own, `Remedy: ${inertLine(remedy)}`].join('\n');
  // Even SARIF's plain text has [links](target) and {0} placeholders.
  return text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&');
}

function locationOf({ file, declaredIn = file, line, column }: TitledPlace, folder: string): object {
  const uri = path.posix.join(folder, declaredIn).split('/').map(encodeURIComponent).join('/');
  return {
    artifactLocation: { uri, uriBaseId: '%SRCROOT%' },
    region: { startLine: Math.max(line, 1), startColumn: Math.max(column, 1) },
  };
}

/** A fingerprint leaves out the position, so moving a test keeps it. Findings that are otherwise alike are numbered. */
function fingerprinter(folder: string): (finding: Finding) => Record<string, string> {
  const seen = new Map<string, number>();
  return ({ kind, file, titlePath }) => {
    const key = JSON.stringify([kind, path.posix.join(folder, file), titlePath]);
    const occurrence = (seen.get(key) ?? 0) + 1;
    seen.set(key, occurrence);
    const fingerprint = `${hash('sha256', key).slice(0, 32)}:${occurrence}`;
    // GitHub's code scanning reads only the second name.
    return { 'leafproof/v1': fingerprint, primaryLocationLineHash: fingerprint };
  };
}
