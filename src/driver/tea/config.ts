import { z } from 'zod';
import { LeafproofError } from '../../model/errors.js';
import { insideProject } from '../paths.js';
import { configFiles, mergeLayers, readLayer } from './layers.js';

const ROUNDS = 'expected a whole number from 0 to 3';

// TEA's installer writes booleans and numbers as strings.
const onByDefault = z
  .union([z.boolean(), z.stringbool({ truthy: ['true'], falsy: ['false'] })], 'expected true or false')
  .default(true);
const rounds = z.preprocess(
  (value) => (typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value),
  z.int(ROUNDS).min(0, ROUNDS).max(3, ROUNDS),
);

const configSchema = z.object({
  output_folder: z.string().default('_bmad-output'),
  test_artifacts: z.string().min(1).default('{project-root}/_bmad-output/test-artifacts'),
  auto_validate: onByDefault,
  auto_heal_failures: onByDefault,
  use_mcp_healing: onByDefault,
  max_healing_iterations: rounds.default(3),
  tea_execution_mode: z.enum(['auto', 'agent-team', 'subagent', 'sequential']).default('auto'),
  tea_capability_probe: onByDefault,
  tea_use_playwright_utils: onByDefault,
  tea_use_pactjs_utils: onByDefault,
  tea_browser_automation: z.enum(['none', 'auto', 'cli', 'mcp']).default('none'),
  tea_pact_mcp: z.enum(['mcp', 'none']).default('mcp'),
  test_stack_type: z.enum(['auto', 'frontend', 'backend', 'fullstack', 'mobile']).default('auto'),
  test_framework: z.string().default('auto'),
  user_name: z.string().default('User'),
  communication_language: z.string().default('English'),
  document_output_language: z.string().default('English'),
});

export type TeaConfig = Omit<z.infer<typeof configSchema>, 'output_folder'>;

export function loadTeaConfig(root: string): TeaConfig {
  const files = configFiles(root);
  const tables = files[0]?.endsWith('.toml') ? [['core'], ['modules', 'tea']] : [[]];
  const layers = tables.flatMap((keys) => files.map((file) => readLayer(root, file, keys)));
  const { output_folder, ...config } = mergeLayers(layers, configSchema);
  const folder = config.test_artifacts
    .replace('{output_folder}', () => output_folder)
    .replaceAll('{project-root}', '.')
    .replaceAll('\\', '/');
  const placeholder = /\{[\w-]+\}/.exec(folder)?.[0];
  if (placeholder) throw new LeafproofError('config', `test_artifacts has the unknown placeholder ${placeholder}.`);
  return { ...config, test_artifacts: insideProject(root, folder, 'test_artifacts') };
}
