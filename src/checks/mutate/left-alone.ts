// The code that gets no mutants.
import type { Node } from '@babel/types';

const LOGGER =
  /(^|\.)(_?(console|log|logger)|\w+Logger)\.(log|debug|info|warn|error|trace|verbose|fatal|table|time\w*)$/;
/** A compiler or bundler reads the arguments of these, so they must stay literal. */
const BUILD_TIME_CALL =
  /^(import|require(\.\w+)?|import\.meta\.\w+|define(Props|Emits|Model|Options|Slots|PageMeta)|withDefaults)$/;
const NEXT_ROUTE = /(^|[\\/])((page|layout|route|middleware|proxy)\.\w+$|pages[\\/])/;
const NEXT_SETTING = /^(config|dynamic|dynamicParams|revalidate|runtime|fetchCache|preferredRegion|maxDuration)$/;

/** Such as `this.logger.info`. What has no name is empty. */
function dottedName(node: Node): string {
  if (node.type === 'Identifier') return node.name;
  if (node.type === 'Import') return 'import';
  if (node.type === 'MetaProperty') return `${node.meta.name}.${node.property.name}`;
  return 'object' in node && 'property' in node ? `${dottedName(node.object)}.${dottedName(node.property)}` : '';
}

/** Whether it logs and does nothing else. */
export function onlyLogs(node: Node): boolean {
  if (node.type === 'ExpressionStatement') return onlyLogs(node.expression);
  if (node.type === 'ArrowFunctionExpression') return onlyLogs(node.body);
  if (node.type === 'BlockStatement') return node.body.length > 0 && node.body.every(onlyLogs);
  if (node.type === 'IfStatement') return onlyLogs(node.consequent) && (!node.alternate || onlyLogs(node.alternate));
  return 'callee' in node && LOGGER.test(dottedName(node.callee));
}

/** Whether the build needs it as it is written. `sourceOf` gives the module that a name is imported from. */
export function isReadByBuild(node: Node, file: string, sourceOf: (name: string) => string | undefined): boolean {
  if (node.type === 'ExportNamedDeclaration' && node.declaration?.type === 'VariableDeclaration')
    return NEXT_ROUTE.test(file) && node.declaration.declarations.some(({ id }) => NEXT_SETTING.test(dottedName(id)));
  if (node.type === 'NewExpression') return node.arguments.some((each) => dottedName(each) === 'import.meta.url');
  if (node.type !== 'CallExpression') return node.type === 'ImportExpression';
  const name = dottedName(node.callee);
  return BUILD_TIME_CALL.test(name) || /^next\/(font|dynamic)/.test(sourceOf(name) ?? '');
}
