import type { Rules } from '../../model/rules.js';
import type { SpecReading } from '../interpreter/reading.js';
import type { Resolver } from '../modules/resolver-types.js';
import type { SourceTree } from '../source-tree.js';

/** What the search for spec files that no project collects works from. Paths are absolute. */
export interface StraySearch {
  tree: SourceTree;
  resolver: Resolver;
  projectRoot: string;
  configDir: string;
  rules: Rules;
  /** The collected spec files. */
  specs: string[];
  sources: Map<string, string>;
  isInPaths(file: string): boolean;
  read(file: string): Promise<SpecReading>;
  otherConfigs(configFile: string): Promise<Rules | undefined>;
}
