import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { writeAtomically } from '../host/atomic-write.js';
import { ancestors, relativePath } from '../model/paths.js';
import { hashText } from './sources.js';

/** A JSON value kept between runs. One that is damaged, unwritable or from another build is simply absent. */
interface CacheFile<T> {
  read(): T | undefined;
  write(value: T): void;
}

/** Undefined if the project has no `node_modules` to keep it in. Each `variant` has a file of its own. */
export function openCacheFile<T>(configDir: string, variant = ''): CacheFile<T> | undefined {
  const owner = ancestors(configDir).find((folder) => fs.existsSync(path.join(folder, 'node_modules')));
  if (!owner) return undefined;
  const file = path.join(
    owner,
    'node_modules/.cache/leafproof',
    `scope-${hashText(relativePath(owner, configDir) + variant)}`,
  );
  // This module's built text names the interpreter's chunk, and a chunk's name holds a hash of its content.
  const build = hashText(process.version + fs.readFileSync(fileURLToPath(import.meta.url), 'utf8'));
  const seal = (json: string): string => build + hashText(json);

  return {
    read() {
      try {
        const [stamp, json = ''] = fs.readFileSync(file, 'utf8').split('\n');
        return stamp === seal(json) ? JSON.parse(json) : undefined;
      } catch {
        return undefined;
      }
    },
    write(value) {
      const json = JSON.stringify(value);
      try {
        writeAtomically(file, `${seal(json)}\n${json}`);
      } catch {
        // The next run reads the specs again.
      }
    },
  };
}
