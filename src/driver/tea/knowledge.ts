import fs from 'node:fs';
import path from 'node:path';
import { LeafproofError } from '../../model/errors.js';
import type { TeaConfig } from './config.js';
import { readText } from './layers.js';

export interface Fragment {
  /** Absolute, since a worker runs in a copy of the project. */
  file: string;
  description: string;
  /** Only core fragments are inlined. */
  text?: string;
}

export function knowledgeIndex(skill: string): string {
  return path.join(skill, '../bmod-tea/knowledge/tea-index.csv');
}

function csvRows(text: string): string[][] {
  return (text.match(/(?:"[^"]*"|[^\n])+/g) ?? [])
    .map((line) => [...`,${line}`.matchAll(/,\s*(?:"((?:[^"]|"")*)"|([^,]*))/g)])
    .map((cells) => cells.map(([, quoted, bare = '']) => (quoted?.replaceAll('""', '"') ?? bare).trim()))
    .filter((cells) => cells.some(Boolean));
}

/** The ids and tags of fragments about tools that the configuration turns off. */
function unusedTools(config: TeaConfig): string[] {
  const used = {
    'playwright-utils': config.tea_use_playwright_utils,
    'pactjs-utils': config.tea_use_pactjs_utils,
    'pact-mcp': config.tea_pact_mcp === 'mcp',
    'playwright-cli': ['auto', 'cli'].includes(config.tea_browser_automation),
  };
  return Object.entries(used).flatMap(([tool, isUsed]) => (isUsed ? [] : [tool]));
}

export function loadKnowledge(index: string, config: TeaConfig): Fragment[] {
  const folder = path.dirname(index);
  const [header = [], ...rows] = csvRows(readText(folder, index));
  const columns = header.map((name) => name.toLowerCase());
  if (!columns.includes('tier') || !columns.includes('fragment_file')) {
    throw new LeafproofError('config', `${index} needs the comma-separated columns tier and fragment_file.`);
  }
  const unused = unusedTools(config);
  return rows.flatMap((row) => {
    const cell = (name: string): string => row[columns.indexOf(name)] ?? '';
    if ([cell('id'), ...cell('tags').split(/\s*,\s*/)].some((tag) => unused.includes(tag))) return [];
    const named = cell('fragment_file');
    // Indexes name a fragment with or without the leading `knowledge/`.
    const file = [named, named.replace(/^knowledge\//, '')].map((name) => path.join(folder, name)).find(fs.existsSync);
    if (!named || !file) throw new LeafproofError('config', `${index} lists the missing fragment "${named}".`);
    const text = cell('tier').toLowerCase() === 'core' ? readText(folder, file) : undefined;
    return [{ file, description: cell('description'), text }];
  });
}
