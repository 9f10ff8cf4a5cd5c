import { placeName } from '../../model/leaf.js';
import { fenced } from '../../model/markdown.js';
import type { Project } from '../../project/project.js';
import { type Overlay, withWorkspace } from '../../workspace/workspace.js';
import { run } from '../run.js';

/** Does `leafproof run` in a copy of the project that also holds the scaffold. */
export async function proveScaffold(
  project: Project,
  overlay: Overlay,
): Promise<{ status: 'PASS' | 'FAIL'; summary: string[]; report: string }> {
  const { outcome, findings } = await withWorkspace(project, async (workspace) => {
    await workspace.show({ overlay });
    return run({ projectRoot: workspace.project.root, env: workspace.project.env, signal: project.signal });
  });
  const status = outcome === 'pass' ? 'PASS' : 'FAIL';
  const summary = [
    status === 'PASS' ? 'The scaffold passes leafproof run.' : 'The scaffold fails, so none of it was written.',
    ...findings.map(({ titlePath: _titlePath, ...finding }) => `${placeName(finding)}: ${finding.message}`),
  ];
  const lines = [...summary, ...[...overlay.keys()].sort()];
  return { status, summary, report: `# Framework setup: ${status}\n\n${fenced(lines.join('\n'))}` };
}
