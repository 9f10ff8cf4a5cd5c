import { createResolver } from '../scope/modules/resolver.js';
import type { SourceTree } from '../scope/source-tree.js';
import { hashSources } from '../scope/sources.js';

const READS_FILES = /['"](node:)?(fs|child_process)\b|['"][\w@/-]*(dotenv|glob)|loadEnvFile/;

export interface ConfigState {
  /** Equal where the config and its imports are. */
  key: string;
  /** Its rules may then differ though the key does not. */
  readsFiles: boolean;
}

export function configStateIn(tree: SourceTree, configFile: string): ConfigState {
  const sources = [...hashSources(tree, createResolver(tree), [configFile])];
  return {
    key: JSON.stringify(sources),
    readsFiles: sources.some(([source]) => READS_FILES.test(tree.readText(source) ?? '')),
  };
}
