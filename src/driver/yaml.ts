import { type Document, Lexer, LineCounter, Parser, parseDocument, type SchemaOptions } from 'yaml';

const MAX_DEPTH = 100;
const MAX_KEYS = 1_000;
const MAX_ALIASES = 1_000;
const MAX_TOKENS = 1_000_000;

/** Building a document recurses, and takes quadratic time in keys and in aliases. This first pass does neither. */
function refuseOversized(text: string): void {
  const parser = new Parser();
  let [tokens, aliases] = [0, 0];
  for (const token of new Lexer().lex(text)) {
    Array.from(parser.next(token));
    const open = parser.stack.findLast((each) => 'items' in each);
    const isMap = open?.type === 'block-map' || (open?.type === 'flow-collection' && open.start.source === '{');
    if (parser.stack.length > MAX_DEPTH) throw new Error(`it nests more than ${MAX_DEPTH} levels deep`);
    if (isMap && open.items.length > MAX_KEYS + 1) throw new Error('it has a mapping of more than 1,000 keys');
    if (token.startsWith('*') && ++aliases > MAX_ALIASES) throw new Error('it has more than 1,000 aliases');
    if (++tokens > MAX_TOKENS) throw new Error('it has more than 1,000,000 tokens');
  }
}

/** Throws the first mistake in `text`. */
export function yamlDocument(text: string, options?: SchemaOptions): Document {
  refuseOversized(text);
  const lineCounter = new LineCounter();
  // Pretty errors would quote the line of every mistake, and only the first is shown.
  const document = parseDocument(text, { logLevel: 'error', prettyErrors: false, lineCounter, ...options });
  const [mistake] = document.errors;
  if (!mistake) return document;
  const { line, col } = lineCounter.linePos(mistake.pos[0]);
  throw new Error(`${mistake.message} at line ${line}, column ${col}`);
}
