import fs from 'node:fs';
import path from 'node:path';
import { LeafproofError } from '../model/errors.js';
import { isOwnFile } from '../model/own-files.js';
import { relativePath } from '../model/paths.js';
import type { Format } from '../output/render.js';
import type { OutputFlags } from './invocation.js';

type ReportFlags = Pick<OutputFlags, 'report' | 'projectRoot'>;

const FORMATS: Record<string, Format> = { '.json': 'json', '.md': 'markdown', '.sarif': 'sarif', '.html': 'html' };

/** The files that --report names, each with the format of its extension. */
export function reportFiles({ report = [], projectRoot = '.' }: ReportFlags): { file: string; format: Format }[] {
  return report.map((named) => {
    const format = FORMATS[path.extname(named.toLowerCase().replace(/\.sarif\.json$/, '.sarif'))];
    if (format) return { file: path.resolve(projectRoot, named), format };
    throw new LeafproofError(
      'usage',
      `--report ${named}: the name must end in one of ${Object.keys(FORMATS).join(', ')}.`,
    );
  });
}

/** Refuses a report that cannot be written, before a long run is spent on it. */
export function checkReportFiles(flags: ReportFlags): void {
  for (const { file } of reportFiles(flags)) {
    if (isOwnFile(relativePath(flags.projectRoot ?? '.', file)))
      throw new LeafproofError(
        'usage',
        `--report cannot write ${file}: leafproof would read it as evidence or settings.`,
      );
    let existing = file;
    while (!fs.existsSync(existing) && existing !== path.dirname(existing)) existing = path.dirname(existing);
    const isFolder = fs.statSync(existing).isDirectory();
    if (isFolder === (existing === file))
      throw new LeafproofError(
        'usage',
        `--report cannot write ${file}: ${existing} is a ${isFolder ? 'folder' : 'file'}.`,
      );
    fs.accessSync(existing, fs.constants.W_OK);
  }
}
