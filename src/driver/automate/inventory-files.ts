import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Leaf } from '../../model/inventory.js';
import type { Session } from './session.js';

/** The proven tests, in the two files that TEA's later workflows read. */
export function writeInventoryFiles({ project, rules, evidence }: Session, files: string[], owed: Leaf[]): void {
  const { root } = project;
  const inventory = {
    schemaVersion: 1,
    basis: 'source, as read by leafproof',
    projectRoot: root,
    files: files.map((file) => ({ file, sha256: hash('sha256', fs.readFileSync(path.join(root, file))) })),
    // A red run blanks the skip where it stands, so an activated test keeps its place.
    tests: owed.map(({ file, titlePath, line, column, parked }) => ({
      file,
      titlePath,
      line,
      column,
      ...(parked && { activationLine: line, activationColumn: column }),
    })),
  };
  const executionScopes = owed.flatMap(({ file, titlePath, line, column, projects }) =>
    rules.projects
      .filter((each) => projects.includes(each.id) && each.default)
      .map(({ name, repeatEach }) => ({ identity: [file, titlePath, line, column, name], repetitions: repeatEach })),
  );
  evidence.write('generated-test-inventory.json', inventory);
  evidence.write('validated-test-scopes.json', { ...inventory, executionScopes });
}
