import fs from 'node:fs';
import path from 'node:path';
import { LeafproofError } from '../model/errors.js';
import { ancestors, holds, relativePath } from '../model/paths.js';
import { inertJson } from '../model/text.js';
import type { Verdict } from '../model/verdict.js';
import { plainScreen, type Screen } from './screen.js';

export type Format = 'terminal' | 'json' | 'github' | 'markdown' | 'sarif' | 'html' | 'stryker';

export interface RenderOptions {
  /** Where source is read for code frames. Default: the current folder. */
  projectRoot?: string;
  /** The base of the paths in `github` and `sarif`. Default: the checkout on GitHub Actions, or else the project root. */
  repositoryRoot?: string;
  /** Hides secrets in each line of a code frame. */
  redact?: (text: string) => string;
}

/** `folder` is the project root, relative to the repository's. */
type Renderer = (verdict: Verdict, screen: Screen, folder: string) => string;

const RENDERERS: Record<Format, () => Promise<Renderer>> = {
  terminal: async () => (await import('./terminal.js')).renderVerdict,
  json: async () => (verdict) => `${inertJson(verdict)}\n`,
  github: async () => (await import('./github.js')).renderAnnotations,
  markdown: async () => (await import('./markdown.js')).renderMarkdown,
  sarif: async () => (await import('./sarif.js')).renderSarif,
  html: async () => (await import('./html/page.js')).renderPage,
  stryker: async () => (await import('./stryker.js')).renderStrykerReport,
};

/**
 * The verdict as text, without colour. Each format's code loads on its first use.
 * @throws LeafproofError for an unknown format.
 */
export async function render(verdict: Verdict, format: Format, options: RenderOptions = {}): Promise<string> {
  if (!Object.hasOwn(RENDERERS, format))
    throw new LeafproofError('usage', `There is no format "${format}". Use ${Object.keys(RENDERERS).join(', ')}.`);
  const { projectRoot = '.', repositoryRoot = githubCheckout(projectRoot) ?? projectRoot } = options;
  const folder = relativePath(withoutLinks(repositoryRoot), withoutLinks(projectRoot));
  return (await RENDERERS[format]())(verdict, plainScreen(projectRoot, options.redact), folder);
}

/** A checkout with `path:` lies below the workspace. A submodule is not one: its `.git` is a file. */
function githubCheckout(projectRoot: string): string | undefined {
  if (!process.env.GITHUB_WORKSPACE) return undefined;
  const workspace = withoutLinks(process.env.GITHUB_WORKSPACE);
  const isCheckout = (folder: string): boolean =>
    holds(workspace, folder) && fs.existsSync(path.join(folder, '.git/HEAD'));
  return ancestors(withoutLinks(projectRoot)).find(isCheckout) ?? workspace;
}

function withoutLinks(folder: string): string {
  return fs.existsSync(folder) ? fs.realpathSync.native(path.resolve(folder)) : path.resolve(folder);
}

/** The fields that may quote an error, a program's output or source. Titles and paths identify tests, so they stay. */
const FREE_TEXT = new Set(['message', 'cause', 'detail', 'assertion', 'original', 'replacement', 'reason']);

/** A copy to show. Evidence from another machine, or a build's output, may quote a secret of this one. */
export function redactVerdict(verdict: Verdict, redact: (text: string) => string): Verdict {
  const redactFields = <Fields extends object>(fields: Fields): Fields => {
    const entries = Object.entries(fields).map(([name, value]) => [
      name,
      FREE_TEXT.has(name) && typeof value === 'string' ? redact(value) : value,
    ]);
    return Object.fromEntries(entries);
  };
  const { findings, notes, scaffolds, mutants } = verdict;
  return {
    ...verdict,
    findings: findings.map(redactFields),
    notes: notes.map(redact),
    ...(scaffolds && { scaffolds: scaffolds.map(redactFields) }),
    ...(mutants && { mutants: mutants.map(redactFields) }),
  };
}
