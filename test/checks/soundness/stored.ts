import fs from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { checkout, Project } from '../../support/project.js';

const FOLDER = path.join(checkout, 'fixtures/stored/v1');

export const stored = (file: string) => fs.readFileSync(path.join(FOLDER, file), 'utf8');

export const STORY =
  '# Café\n\n## Acceptance Criteria\n\n1. AC-1: Prix réduit, 割引\n2. Given a cart\n   Then скидка\n';
export const PLAN = `version: 1
work:
  - id: w
    title: Café
    issues:
      - { id: a, title: "RED: 割引" }
      - { id: b, title: "GREEN: 割引", needs: [a], status: open, scenarios: ["@cart"] }
`;

/** The stored suite and its files, with one of each file that people write. */
export function storedProject(finished = onTestFinished) {
  const project = new Project(
    {
      'story.md': STORY,
      'leafproof.plan.yaml': PLAN,
      'leafproof.config.json': JSON.stringify(
        { generated: ['dist/**'], severity: { 'no-assertion': 'error' }, literalOnly: false },
        null,
        2,
      ),
      'manifest.json': JSON.stringify(
        { files: ['tests/café.spec.ts'], summary: 'Готово', failures: [{ title: 't', cause: 'blocker' }] },
        null,
        2,
      ),
      '_bmad/tea/config.yaml': 'user_name: Zoë\nmax_healing_iterations: 1\nauto_validate: false\n',
    },
    finished,
  );
  fs.cpSync(FOLDER, project.root, { recursive: true });
  return project;
}
