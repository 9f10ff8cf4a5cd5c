import { expect, it } from 'vitest';
import { parseJson } from '../../src/model/json.js';

it.each([
  ['{\r\n"a": 1,\r\n}', 'line 2 has a trailing comma'],
  ['{\n"a": [\n"x,]",\n\n]}', 'line 3 has a trailing comma'],
  ['{\n// why\n"a": 1}', 'line 2 has a comment'],
  ['{"a": true,\n"b": -1.5e3\n"c": 2}', "line 3 has an error (Expected ',' or '}'"],
  ['{"a": "\\u00e9\\n",\n"b": yes}', "line 2 has an error (Unexpected token 'y')"],
  ['{}\n}', 'line 2 has an error'],
  ['{"a": "b', 'truncated'],
  [' ', 'empty'],
])('names the line and cause in %j', (text, message) => {
  expect(() => parseJson(Buffer.from(text))).toThrow(message);
});
