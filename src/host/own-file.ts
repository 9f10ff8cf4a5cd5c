import { createRequire } from 'node:module';
import path from 'node:path';

/** A file of the installed leafproof package. */
export function ownFile(file: string): string {
  return path.join(path.dirname(createRequire(import.meta.url).resolve('leafproof/package.json')), file);
}
