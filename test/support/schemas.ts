import fs from 'node:fs';
import path from 'node:path';
import Ajv2020 from 'ajv/dist/2020.js';
import { checkout } from './project.js';

export const schemaFile = (name) => path.join(checkout, 'schemas', `${name}.json`);

/** Where a value departs from a published schema. */
export function violations(name, value) {
  const validate = new Ajv2020({ validateFormats: false }).compile(
    JSON.parse(fs.readFileSync(schemaFile(name), 'utf8')),
  );
  return validate(value) ? [] : validate.errors;
}
