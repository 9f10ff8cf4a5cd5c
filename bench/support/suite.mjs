const FIXTURES = `import { test as base } from '@playwright/test';
import { Cart } from './cart';

export const test = base.extend<{ cart: Cart }>({ cart: async ({}, use) => use(new Cart()) });
export { expect } from '@playwright/test';
`;

const CART = `export class Cart {
  readonly items: { sku: string; price: number; quantity: number }[] = [];
  async add(sku: string, price: number, quantity = 1) { this.items.push({ sku, price, quantity }); }
  async total() { return this.items.reduce((sum, { price, quantity }) => sum + price * quantity, 0); }
}
`;

function body(id) {
  const steps = [1, 2, 3, 4, 5].map(
    (step) => `    await cart.add('article-${id}-${step}-in-the-spring-catalogue', ${step * 10}, 2);
    expect(await cart.total(), 'the total after article ${step}').toBe(${step * (step + 1) * 10});`,
  );
  return `async ({ cart }) => {
    const expected: Record<string, number> = { articles: 5, discount: 0 };
${steps.join('\n')}
    expect(cart.items.map((item) => item.sku)).toHaveLength(expected.articles);
  }`;
}

function spec(index, literalTests) {
  const literal = Array.from(
    { length: literalTests },
    (_, n) => `  test('order ${n} adds up', ${body(`${index}-${n}`)});`,
  );
  return `import { expect, test } from '../../support/fixtures';
import { CURRENCIES } from '../../support/data';

test.describe('checkout ${index}', () => {
${literal.join('\n\n')}

  for (const currency of CURRENCIES) test(\`pays in \${currency}\`, ${body(index)});
});
`;
}

/** The files of a passing suite that needs no browser. By default a spec has 8 kB and ten leaves, two of them from a loop. */
export function generateSuite({ specs, projects, literalTests = 8 }) {
  const names = Array.from({ length: projects }, (_, index) => ({ name: `project-${index}` }));
  return {
    'package.json': '{ "private": true }',
    'playwright.config.ts': `export default { testDir: './tests', projects: ${JSON.stringify(names)} };`,
    'support/fixtures.ts': FIXTURES,
    'support/cart.ts': CART,
    'support/data.ts': "export const CURRENCIES = ['EUR', 'USD'];",
    ...Object.fromEntries(
      Array.from({ length: specs }, (_, index) => [
        `tests/area-${index % 25}/checkout-${index}.spec.ts`,
        spec(index, literalTests),
      ]),
    ),
  };
}
