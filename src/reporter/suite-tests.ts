import path from 'node:path';
import type { FullConfig, FullProject, Suite, TestCase } from '@playwright/test/reporter';
import type { Position } from '../model/evidence.js';
import type { LeafIdentity } from '../model/identity.js';
import { diskTree } from '../scope/source-tree.js';
import { pathsFrom, projectIds } from './config-rules.js';

export interface SuiteTest {
  test: TestCase;
  identity: LeafIdentity;
  project: string;
}

/** Gives a test the identity that scope gives it. It takes absolute paths, and gives paths from `configDir`. */
export function identifier(configDir: string): (spec: string, titlePath: string[], at: Position) => LeafIdentity {
  const relative = pathsFrom(configDir);
  return (spec, titlePath, { file, line, column }) => {
    const elsewhere = file !== spec && file !== diskTree.realPath(spec);
    return { file: relative(spec), titlePath, line, column, ...(elsewhere && { declaredIn: relative(file) }) };
  };
}

/** Every test of a run. */
export function suiteTests(config: FullConfig, root: Suite, configDir: string): SuiteTest[] {
  const ids = projectIds(config.projects);
  const identify = identifier(configDir);
  return root.suites.flatMap((projectSuite) => {
    const project = ids[config.projects.indexOf(projectSuite.project() as FullProject)] ?? projectSuite.title;
    return projectSuite.suites.flatMap((fileSuite) => {
      // The suite's own location can name a helper module; its title always names the spec.
      const spec = path.resolve(config.rootDir, fileSuite.title);
      return fileSuite
        .allTests()
        .map((test) => ({ test, project, identity: identify(spec, test.titlePath().slice(3), test.location) }));
    });
  });
}
