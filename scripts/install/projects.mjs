// Makes a user's project from fixtures/projects/consumer, and installs into it.
import fs from 'node:fs';
import path from 'node:path';
import { checkout, commitAll, run, tool, write } from './shell.mjs';

const locked = JSON.parse(fs.readFileSync(path.join(checkout, 'package-lock.json'), 'utf8')).packages;
export const lockedVersion = (name) => locked[`node_modules/${name}`].version;

const INSTALL = {
  npm: ['npm', 'install', '--save-dev', '--no-audit', '--no-fund', '--prefer-offline'],
  pnpm: [tool('pnpm'), 'add', '--save-dev', '--prefer-offline'],
  yarn: [tool('yarn'), 'add', '--dev'],
};

/** Yarn reads no npm settings, and in CI it refuses to write a lock file. */
async function yarnEnv(folder) {
  const registry = (await run(checkout, ['npm', 'config', 'get', 'registry'])).stdout.trim();
  return {
    YARN_NPM_REGISTRY_SERVER: registry,
    YARN_UNSAFE_HTTP_WHITELIST: new URL(registry).hostname,
    YARN_GLOBAL_FOLDER: path.join(folder, 'store'),
    YARN_ENABLE_IMMUTABLE_INSTALLS: 'false',
    YARN_ENABLE_TELEMETRY: 'false',
  };
}

/** The suite is one package, and imports TypeScript source from another. */
function makeWorkspace(root, suite, { manager, type }) {
  const price = fs.readFileSync(path.join(suite, 'src/price.ts'), 'utf8');
  write(suite, { 'src/price.ts': "export { price } from 'shop';\n" });
  write(root, {
    'packages/shop/package.json': { name: 'shop', version: '1.0.0', type, exports: './price.ts' },
    'packages/shop/price.ts': price,
    ...(manager !== 'pnpm'
      ? { 'package.json': { private: true, workspaces: ['packages/*'] } }
      : { 'package.json': { private: true }, 'pnpm-workspace.yaml': 'packages: [packages/*]\n' }),
  });
  return { shop: manager === 'npm' ? '1.0.0' : 'workspace:*' };
}

function importFromPlaywright(suite) {
  for (const file of ['playwright.config.ts', 'tests/price.spec.ts']) {
    const text = fs.readFileSync(path.join(suite, file), 'utf8');
    write(suite, { [file]: text.replace('@playwright/test', 'playwright/test') });
  }
}

/** `spec` is the tarball or git URL. Gives the suite's folder, and a way to run the programs installed for it. */
export async function installProject(folder, spec, setup) {
  const { manager, source, type, isWorkspace } = setup;
  const { playwright = { '@playwright/test': lockedVersion('@playwright/test') } } = setup;
  const root = path.join(folder, 'Café à emporter');
  const suite = isWorkspace ? path.join(root, 'packages/e2e') : root;
  fs.cpSync(path.join(checkout, 'fixtures/projects/consumer'), suite, { recursive: true });
  if (!playwright['@playwright/test']) importFromPlaywright(suite);
  const devDependencies = {
    ...playwright,
    '@types/node': lockedVersion('@types/node'),
    ...(isWorkspace && makeWorkspace(root, suite, setup)),
  };
  write(suite, { 'package.json': { name: 'e2e', private: true, type, devDependencies } });
  write(root, { '.gitignore': 'node_modules\ntest-results\nbuilt\n.yarn\n' });

  // pnpm builds a git dependency only if that very commit is allowed.
  const allowance = manager === 'pnpm' && source === 'git' ? [`--allow-build=leafproof@${spec}`] : [];
  const isYarn = manager === 'yarn';
  const env = isYarn
    ? await yarnEnv(folder)
    : { npm_config_store_dir: manager === 'pnpm' ? path.join(folder, 'store') : undefined };
  // Yarn finds a project's root by its lock file.
  if (isYarn) write(root, { 'yarn.lock': '' });
  await run(suite, [...INSTALL[manager], ...allowance, isYarn ? `leafproof@file:${spec}` : spec], { env });
  await commitAll(root);

  const bins = path.join(manager === 'npm' ? root : suite, 'node_modules/.bin');
  const exec = ([program, ...args], options) =>
    isYarn
      ? run(suite, [tool('yarn'), program, ...args], { ...options, env: { ...env, ...options?.env } })
      : run(suite, [path.join(bins, program), ...args], options);
  return { root, suite, bins, exec };
}
