import path from 'node:path';
import type { Program } from '@babel/types';
import { memoize } from '../../../model/collections.js';
import { parseSource } from '../parse.js';
import type { InterpreterOptions } from '../reading.js';
import { isStackOverflow, LIMITS } from '../runtime/limits.js';

export interface Source {
  file: string;
  text: string;
  program: Program;
  isEsm: boolean;
  isTypeScript: boolean;
  hasSourceMap: boolean;
  /** The npm package that it is part of. */
  packageFolder?: string;
}

interface Unreadable {
  problem: string;
  syntaxErrorAt?: { line: number; column: number };
}

export function packageFolderOf(file: string): string | undefined {
  return /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+(?=[\\/])/.exec(file)?.[0];
}

/** Reads and parses files. Imported ones are kept for all readings; a spec's syntax tree is not. */
export class Sources {
  readonly module = memoize((file) => this.parse(file));
  readonly json = memoize((file) => this.parseJson(file));

  constructor(readonly options: InterpreterOptions) {}

  private readText(file: string, limit: number): string | Unreadable {
    const text = this.options.tree.readText(file);
    if (text === undefined) return { problem: 'the file does not exist' };
    return text.length > limit ? { problem: `the file is longer than ${limit} characters` } : text;
  }

  parse(file: string): Source | Unreadable {
    const text = this.readText(file, LIMITS.scriptLength);
    if (typeof text !== 'string') return text;
    let program: Program;
    try {
      program = parseSource(file, text).program;
    } catch (error) {
      const { message, loc } = error as Error & { loc?: { line: number; column: number } };
      if (isStackOverflow(error)) return { problem: 'the file nests too deeply to be parsed' };
      const problem = message.replace(/ \(\d+:\d+\)$/, '');
      return { problem, syntaxErrorAt: loc && { line: loc.line, column: loc.column + 1 } };
    }
    return {
      file,
      text,
      program,
      isEsm: this.options.resolver.isEsm(file),
      isTypeScript: /\.[cm]?tsx?$/.test(file),
      hasSourceMap: this.hasSourceMap(file, text),
      packageFolder: packageFolderOf(file),
    };
  }

  private hasSourceMap(file: string, text: string): boolean {
    const start = text.lastIndexOf('\n//# sourceMappingURL=');
    const target = start < 0 ? undefined : /^[^=]*=(\S+)\s*$/.exec(text.slice(start))?.[1];
    if (!target) return false;
    return target.startsWith('data:') || this.options.tree.kind(path.join(path.dirname(file), target)) === 'file';
  }

  private parseJson(file: string): { data: unknown } | Unreadable {
    const text = this.readText(file, LIMITS.jsonLength);
    if (typeof text !== 'string') return text;
    try {
      return { data: JSON.parse(text.replace(/^\uFEFF/, '')) };
    } catch (error) {
      return { problem: (error as Error).message };
    }
  }
}
