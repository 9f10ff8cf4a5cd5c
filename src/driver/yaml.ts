import { type Document, LineCounter, parseDocument, type SchemaOptions } from 'yaml';

/** Throws the first mistake in `text`. */
export function yamlDocument(text: string, options?: SchemaOptions): Document {
  const lineCounter = new LineCounter();
  // Pretty errors would quote the line of every mistake, and only the first is shown.
  const document = parseDocument(text, { logLevel: 'error', prettyErrors: false, lineCounter, ...options });
  const [mistake] = document.errors;
  if (!mistake) return document;
  const { line, col } = lineCounter.linePos(mistake.pos[0]);
  throw new Error(`${mistake.message} at line ${line}, column ${col}`);
}
