import { type Document, isScalar, LineCounter, parseDocument, type SchemaOptions, visit } from 'yaml';

/** Throws the first mistake in `text`. */
export function yamlDocument(text: string, options?: SchemaOptions): Document {
  const lineCounter = new LineCounter();
  const refuse = (message: string, offset = 0): never => {
    const { line, col } = lineCounter.linePos(offset);
    throw new Error(`${message} at line ${line}, column ${col}`);
  };
  // Pretty errors would quote the line of every mistake, and the library's own check of keys takes quadratic time.
  const quickly = { prettyErrors: false, uniqueKeys: false };
  const document = parseDocument(text, { logLevel: 'error', lineCounter, ...quickly, ...options });
  const [mistake] = document.errors;
  if (mistake) refuse(mistake.code === 'RESOURCE_EXHAUSTION' ? 'it nests too deeply' : mistake.message, mistake.pos[0]);
  visit(document, {
    Map(_, { items }): void {
      const seen = new Set<unknown>();
      for (const key of items.map((pair) => pair.key).filter(isScalar)) {
        if (seen.has(key.value)) refuse('Map keys must be unique', key.range?.[0]);
        seen.add(key.value);
      }
    },
  });
  return document;
}
