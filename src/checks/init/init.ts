import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import { configPath, resolveFrom, supportedCli } from '../../host/playwright.js';
import { relativePath } from '../../model/paths.js';
import { openProject, type ProjectOptions } from '../../project/project.js';
import { type CiStep, ciSteps } from './ci-step.js';

export type InitOptions = Pick<ProjectOptions, 'projectRoot' | 'config'>;

export interface InitResult {
  /** `manual`: nothing was changed, and `reason` says why. */
  status: 'added' | 'present' | 'manual';
  reason?: string;
  /** Relative to the project root. Null if there is none. */
  config: string | null;
  /** The entry that belongs in the config's `reporter` array. */
  line: string;
  /** Whether Playwright will find the reporter from the config's folder. */
  installed: boolean;
  ci: CiStep[];
}

async function editConfig(file: string): Promise<Pick<InitResult, 'status' | 'reason'>> {
  const bytes = fs.readFileSync(file);
  if (!isUtf8(bytes)) return { status: 'manual', reason: 'it is not saved as UTF-8' };
  const { addReporter } = await import('./add-reporter.js');
  const before = bytes.toString();
  const edited = addReporter(file, before);
  if ('reason' in edited) return { status: 'manual', reason: edited.reason };
  if (edited.text === before) return { status: 'present' };
  // In place, which keeps the mode, owner and links. The text only grows, so the file is never emptied first.
  fs.writeFileSync(file, edited.text, { flag: 'r+' });
  return { status: 'added' };
}

/**
 * Adds the reporter to the Playwright config, if that can be done safely. It runs none of the config.
 * @throws LeafproofError for bad options or settings, or a Playwright that is too old.
 */
export async function init(options: InitOptions = {}): Promise<InitResult> {
  const project = await openProject(options);
  const { root, config } = project;
  supportedCli(config.dir);
  const name = relativePath(root, configPath(config));
  const ci = ciSteps(root, config.dir, options.config && name);
  for (const step of ci.filter(({ first, system }) => first && system.startsWith('Git'))) {
    const [{ pipelineText }, { planPipeline }] = await Promise.all([
      import('./pipeline.js'),
      import('./pipeline-plan.js'),
    ]);
    step.pipeline = pipelineText(
      step.system === 'GitLab CI' ? 'gitlab' : 'github',
      await planPipeline(project, options.config),
    );
  }
  return {
    ...(config.file
      ? await editConfig(configPath(config))
      : { status: 'manual', reason: 'there is none here; name it with --config, or create one' }),
    config: config.file && name,
    line: "['leafproof/reporter']",
    installed: resolveFrom(config.dir, 'leafproof/reporter') !== undefined,
    ci,
  };
}
