import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { checkout } from './support/project.js';

const TOP_LEVEL_TYPE = /^(?:export |default |declare |abstract )*(?:interface|type|class|enum) (\w+)/gm;

test('each type name is declared once in src, so that it has one meaning', () => {
  const src = path.join(checkout, 'src');
  const filesByName = new Map<string, string[]>();
  for (const file of fs.readdirSync(src, { recursive: true }).filter((name) => name.endsWith('.ts'))) {
    for (const [, name] of fs.readFileSync(path.join(src, file), 'utf8').matchAll(TOP_LEVEL_TYPE))
      filesByName.set(name, [...(filesByName.get(name) ?? []), file]);
  }
  expect(filesByName.get('Verdict')).toEqual([path.join('model', 'verdict.ts')]);
  expect([...filesByName].filter(([, files]) => files.length > 1)).toEqual([]);
});
