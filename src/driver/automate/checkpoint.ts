import fs from 'node:fs';
import path from 'node:path';
import { stringify } from 'yaml';
import { z } from 'zod';
import { inputBytes, reading } from '../../host/input-file.js';
import { checked, decodeText } from '../../model/json.js';
import { manifestSchema } from '../../model/manifest.js';
import { refuse } from '../messages.js';
import type { Mode } from '../tea/mode.js';
import { yamlDocument } from '../yaml.js';

const PREFLIGHT = 'step-01-preflight-and-context';

/** TEA's names. A step with two spellings is done if either is listed; the first is written. */
export const STEPS: Record<Mode, { planning: string[]; generation: [string, string]; last: string }> = {
  expand: {
    planning: [PREFLIGHT, 'step-02-identify-targets'],
    generation: ['step-03c-aggregate', 'step-03-generate-tests'],
    last: 'step-04-validate-and-summarize',
  },
  red: {
    planning: [PREFLIGHT, 'step-02-generation-mode', 'step-03-test-strategy'],
    generation: ['step-04c-aggregate', 'step-04-generate-tests'],
    last: 'step-05-validate-and-complete',
  },
};

const mode = z.enum(['red', 'expand']).nullish();
const flag = z.union([z.boolean(), z.stringbool()]).nullish();
const count = z.coerce.number().int().min(0).max(3).nullish();
const paths = z.array(z.string()).nullish();

/** Loose, so that whatever else TEA or a person put there is kept. */
const frontMatterSchema = z.looseObject({
  leafproof_version: z.literal(1).optional(),
  testMode: mode,
  test_mode: mode,
  cli_request_id: z.string().nullish(),
  cli_request: z.string().nullish(),
  cli_story: z.string().nullish(),
  cli_targets: paths,
  storyFile: z.string().nullish(),
  stepsCompleted: paths,
  auto_validate: flag,
  auto_heal_failures: flag,
  max_healing_iterations: count,
  healing_rounds_used: count,
  generatedTestFiles: paths,
  unusableCriteria: z.array(z.looseObject({ id: z.string(), reason: z.string().nullish() })).nullish(),
  leafproof_originals: z.string().optional(),
  leafproof_reports: paths,
  leafproof_failures: manifestSchema.shape.failures,
});

export interface Checkpoint {
  /** From the project root. */
  file: string;
  fields: z.infer<typeof frontMatterSchema>;
  body: string;
}

const FRONT_MATTER = /^\s*---[ \t]*\n([\s\S]*?)\n---[ \t]*(?:\n|$)/;

export function parseCheckpoint(file: string, bytes: () => Uint8Array): Checkpoint {
  const read = (): Checkpoint => {
    const text = decodeText(bytes()).replaceAll('\r\n', '\n');
    const [head, yaml = ''] = FRONT_MATTER.exec(text) ?? [];
    if (!head) throw new Error('it has no front matter between two --- lines');
    const fields = checked(yamlDocument(yaml).toJS(), frontMatterSchema, 'leafproof_version');
    return { file, fields, body: text.slice(head.length) };
  };
  return reading(`${file} is not a usable checkpoint`, read, 'usage');
}

export function readCheckpoint(root: string, file: string): Checkpoint {
  if (!fs.existsSync(path.join(root, file))) refuse(`There is no checkpoint at ${file}. Name one with --checkpoint.`);
  return parseCheckpoint(file, () => inputBytes('checkpoint', path.join(root, file)));
}

export function checkpointText({ fields, body }: Checkpoint): string {
  return `---\n${stringify({ ...fields, lastSaved: new Date().toISOString() }, { lineWidth: 0 })}---\n${body}`;
}

export function modeOf({ file, fields }: Checkpoint): Mode {
  if (fields.testMode && fields.test_mode && fields.testMode !== fields.test_mode)
    refuse(`${file} gives both modes, in testMode and test_mode.`);
  return fields.testMode ?? fields.test_mode ?? (/(^|\/)atdd(\/|-checklist-)/.test(file) ? 'red' : 'expand');
}

/** TEA's summaries list their files in the text only. */
export function listedTests({ fields, body }: Checkpoint): string[] {
  return fields.generatedTestFiles ?? body.match(/(?<=^\s*[-*] `)[\w@.-]+\/[\w@./-]+\.spec\.[cm]?[jt]sx?(?=`)/gm) ?? [];
}

export function missingSteps({ fields }: Checkpoint, of: Mode): string[] {
  const { planning, generation, last } = STEPS[of];
  const spellings = [...planning.map((step) => [step]), generation, [last]];
  return spellings
    .filter((names) => !names.some((name) => fields.stepsCompleted?.includes(name)))
    .flatMap((names) => names.slice(0, 1));
}
