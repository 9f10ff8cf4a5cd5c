import type { Via } from './resolver-types.js';

export interface ScannedImport {
  specifier: string;
  via: Via;
}

// Bounded, or each keyword inside a long run of comments would scan the rest of the run.
const GAP = String.raw`\s*(?:(?:/\*(?:[^*]|\*(?!/)){0,1000}\*/|//.{0,1000}[\r\n])\s*){0,20}`;
const CALL = String.raw`(?:\?\.|<[^<>()\n]*>)?\(${GAP}`;
const LITERAL = String.raw`(?:'([^'\n]+)'|"([^"\n]+)"|\x60([^\x60\n]+)\x60)`;
// Only the keyword is consumed, so that a false match in a string or comment cannot swallow a real import.
const IMPORT = new RegExp(String.raw`(from|import|require|createRequire\([^()]*\))(?=${GAP}(${CALL})?${LITERAL})`, 'g');

const BESIDE_MODULE = new RegExp(
  String.raw`require\(\s*(?:(?:\w+\.)?(?:join|resolve)\(\s*__dirname\s*,|__dirname\s*\+)\s*${LITERAL}\s*\)`,
  'g',
);

/** Every literal specifier in a module, found without parsing. Text in comments and strings may add false ones. */
export function scanImports(text: string, isEsm: boolean): ScannedImport[] {
  const imports: ScannedImport[] = [];
  for (const [, keyword, call, single, double, template] of text.matchAll(IMPORT)) {
    const specifier = single ?? double ?? template ?? '';
    if (keyword !== 'from' && keyword !== 'import') {
      if (call) imports.push({ specifier, via: 'require' });
    } else if (!call || keyword === 'import') {
      if (isEsm || call) imports.push({ specifier, via: 'import' });
      if (!isEsm) imports.push({ specifier, via: 'require' });
    }
  }
  if (text.includes('__dirname'))
    for (const [, single, double, template] of text.matchAll(BESIDE_MODULE))
      imports.push({ specifier: `./${(single ?? double ?? template ?? '').replace(/^\//, '')}`, via: 'require' });
  return imports;
}
