import fs from 'node:fs';
import path from 'node:path';
import type { FullConfig, FullProject, Suite, TestCase } from '@playwright/test/reporter';
import type { LeafIdentity } from '../model/identity.js';
import { pathsFrom } from './config-paths.js';
import { projectIds } from './config-rules.js';

export interface SuiteTest {
  test: TestCase;
  identity: LeafIdentity;
  project: string;
}

/** Every test of a run, with the identity that scope gives the same test. Paths are from `configDir`. */
export function suiteTests(config: FullConfig, root: Suite, configDir: string): SuiteTest[] {
  const ids = projectIds(config.projects);
  const relative = pathsFrom(configDir);
  return root.suites.flatMap((projectSuite) => {
    const project = ids[config.projects.indexOf(projectSuite.project() as FullProject)] ?? projectSuite.title;
    return projectSuite.suites.flatMap((fileSuite) => {
      // The suite's own location can name a helper module; its title always names the spec.
      const spec = path.resolve(config.rootDir, fileSuite.title);
      const file = relative(spec);
      const realSpec = fs.existsSync(spec) ? fs.realpathSync(spec) : spec;
      return fileSuite.allTests().map((test): SuiteTest => {
        const { file: declaring, line, column } = test.location;
        const elsewhere = declaring !== realSpec && declaring !== spec;
        const identity = { file, titlePath: test.titlePath().slice(3), line, column };
        return {
          test,
          project,
          identity: elsewhere ? { ...identity, declaredIn: relative(declaring) } : identity,
        };
      });
    });
  });
}
