import fs from 'node:fs';
import path from 'node:path';
import { LeafproofError } from '../model/errors.js';
import { isOwnFile } from '../model/own-files.js';
import { ancestors, relativePath } from '../model/paths.js';
import type { Format } from '../output/render.js';
import type { OutputFlags } from './invocation.js';

/** How the page and the Markdown begin. */
const OPENING =
  /^(## leafproof: (PASS|FAILED|RED-VERIFIED)\r?\n|<!doctype html>\s*<html lang="en">[\s\S]{0,500}<title>leafproof: )/;

/** Whether the text is a verdict in one of the formats that `--report` writes. */
function isReport(text: string): boolean {
  if (OPENING.test(text)) return true;
  try {
    const { outcome, findings, counts, runs, framework } = JSON.parse(text);
    const isVerdict = typeof outcome === 'string' && Array.isArray(findings) && typeof counts?.owed === 'number';
    return (
      isVerdict || framework?.name === 'leafproof' || (runs.length === 1 && runs[0].tool.driver.name === 'leafproof')
    );
  } catch {
    return false;
  }
}

type ReportFlags = Pick<OutputFlags, 'report' | 'projectRoot'> & { story?: string; evidence?: string[] };

const FORMATS: Record<string, Format> = { '.json': 'json', '.md': 'markdown', '.sarif': 'sarif', '.html': 'html' };

function nearestExisting(file: string): string {
  return ancestors(file).find((each) => fs.existsSync(each)) ?? file;
}

/** The same path for every way to name a file, whether or not it exists yet. */
function withoutLinks(file: string): string {
  const existing = nearestExisting(file);
  return path.join(fs.realpathSync.native(existing), path.relative(existing, file));
}

function obstacleTo(named: string, { projectRoot = '.', story, evidence = [] }: ReportFlags): string | undefined {
  const file = withoutLinks(named);
  if (isOwnFile(relativePath(projectRoot, named))) return 'leafproof would read it as evidence or settings';
  const inputs = [story ?? [], evidence].flat().map((input) => withoutLinks(path.resolve(projectRoot, input)));
  if (inputs.includes(file)) return 'this command reads it';

  const existing = nearestExisting(file);
  const stats = fs.statSync(existing);
  if (existing !== file) return stats.isDirectory() ? undefined : `${existing} is a file`;
  if (!stats.isFile()) return `it is ${stats.isDirectory() ? 'a folder' : 'a pipe or a device'}`;
  // An empty file, as mktemp makes, has nothing to lose.
  if (stats.size === 0 || isReport(new TextDecoder().decode(fs.readFileSync(file)))) return undefined;
  return 'it exists and is not a leafproof report. Choose another name, or delete it';
}

/** The files that --report names, each with the format of its extension. Throws if any of them may not be written. */
export function reportFiles(flags: ReportFlags): { file: string; format: Format }[] {
  return (flags.report ?? []).map((named) => {
    const name = named.toLowerCase().replace(/\.sarif\.json$/, '.sarif');
    const format = name.endsWith('.stryker.json') ? 'stryker' : FORMATS[path.extname(name)];
    const extensions = Object.keys(FORMATS).join(', ');
    if (!format) throw new LeafproofError('usage', `--report ${named}: the name must end in one of ${extensions}.`);
    const file = path.resolve(flags.projectRoot ?? '.', named);
    const obstacle = obstacleTo(file, flags);
    if (obstacle) throw new LeafproofError('usage', `--report cannot write ${named}: ${obstacle}.`);
    fs.accessSync(nearestExisting(file), fs.constants.W_OK);
    return { file: withoutLinks(file), format };
  });
}
