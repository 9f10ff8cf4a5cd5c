import traverseModule, { type Binding, type NodePath } from '@babel/traverse';
import type { CallExpression, File, Node } from '@babel/types';
import { nameOf, unwrap } from '../../scope/interpreter/language/syntax.js';
import { calleeName, holdsOnlyImmutables, isImmutable, sharesNoFixture } from './immutable.js';

const traverse = (traverseModule as { default?: typeof traverseModule }).default ?? traverseModule;

/** Things that outlive a test in its worker. */
const WORKER_WIDE = /^(globalThis|global|setInterval|beforeAll|afterAll|metadata)$/;
const WORKER_FIXTURE = /^(browser|playwright)$/;
const PROCESS_FACT = /^(env|platform|arch|cwd|pid|versions?|argv|execPath)$/;
const WRITES_FIRST_ARGUMENT = /^(assign|defineProperty|defineProperties|setPrototypeOf|deleteProperty)$/;
/** These take a title and a function too, but inside a test. */
const NOT_A_REGISTRATION = /^(step|route|on|once|replace|replaceAll|exposeFunction|exposeBinding)$/;

function isFunction(node: Node | undefined): boolean {
  return /FunctionExpression$/.test(node ? unwrap(node).type : '');
}

function mayRegister(call: CallExpression): boolean {
  const name = calleeName(call);
  if (/^(describe|beforeEach|afterEach|extend|use|skip|fixme)$/.test(name))
    return isFunction(call.arguments.at(-1)) || name === 'extend' || call.arguments.length > 1;
  return call.arguments.length > 1 && isFunction(call.arguments.at(-1)) && !NOT_A_REGISTRATION.test(name);
}

function rootOf(wrapped: Node): Node {
  const node = unwrap(wrapped);
  return node.type === 'MemberExpression' || node.type === 'OptionalMemberExpression' ? rootOf(node.object) : node;
}

/** The binding whose value a local name stands for. Undefined for a global or a module. */
function ownerOf(binding: Binding | undefined, depth = 0): Binding | undefined {
  const init = binding?.path.isVariableDeclarator() ? binding.path.node.init : undefined;
  if (!binding || !init || depth > 8) return binding;
  const root = rootOf(init.type === 'AwaitExpression' ? init.argument : init);
  if (root.type === 'Identifier') return ownerOf(binding.scope.getBinding(root.name), depth + 1);
  return root.type === 'CallExpression' && (root.callee.type === 'Import' || calleeName(root) === 'require')
    ? undefined
    : binding;
}

function canChange({ path, constantViolations, kind }: Binding): boolean {
  const isReassigned = constantViolations.some(
    (use) => !use.isDeclaration() && !use.isModuleSpecifier() && use !== path,
  );
  if (isReassigned || kind === 'param') return true;
  if (!path.isVariableDeclarator()) return false;
  const loop = path.parentPath.parent;
  if (loop.type === 'ForOfStatement') return !holdsOnlyImmutables(loop.right);
  return !path.node.init || !isImmutable(path.node.init);
}

function outlivesLoading({ referencePaths, constantViolations, scope }: Binding): boolean {
  const home = scope.getFunctionParent()?.path;
  return [...referencePaths, ...constantViolations].some((use) => {
    const user = use.getFunctionParent();
    // Outside a function, only an export or an alias can carry the value to a test.
    return (user ?? undefined) !== home || !use.parentPath?.isForOfStatement();
  });
}

/** Whether one test can leave something in this module, or in the worker, for the next. When unsure, it can. */
export function holdsState(ast: File): boolean {
  let found = false;
  const bindings = new Set<Binding>();
  const written: (Binding | undefined)[] = [];
  /** Functions that run while a spec loads, so that their variables are shared by the tests that they register. */
  const loadTime = new Set<Node>();
  const noteWrite = (path: NodePath, target: Node): void => {
    const root = rootOf(target);
    // In a static method, `this` lives as long as the module.
    if (root.type === 'ThisExpression')
      found ||= path.findParent((outer) => outer.isClassMethod({ static: true })) !== null;
    if (root.type === 'Identifier')
      written.push(
        root === unwrap(target) && !path.isCallExpression()
          ? path.scope.getBinding(root.name)
          : ownerOf(path.scope.getBinding(root.name)),
      );
  };

  traverse(ast, {
    Scopable(path) {
      for (const binding of Object.values(path.scope.bindings)) bindings.add(binding);
    },
    Identifier(path) {
      const { node, parent } = path;
      const isKey = parent.type === 'ObjectProperty' && path.parentPath.parent.type === 'ObjectPattern';
      const usesProcess = node.name === 'process' && path.isReferencedIdentifier() && !path.scope.getBinding('process');
      const readsFact = parent.type === 'MemberExpression' && PROCESS_FACT.test(nameOf(parent.property));
      // `process.env` as a whole can be written through an alias.
      const takesWholeEnv =
        readsFact && nameOf(parent.property) === 'env' && path.parentPath.parent.type !== 'MemberExpression';
      found ||=
        WORKER_WIDE.test(node.name) ||
        (isKey && WORKER_FIXTURE.test(node.name)) ||
        (usesProcess && (!readsFact || takesWholeEnv));
    },
    StringLiteral({ node }) {
      found ||= node.value === 'worker';
    },
    CallExpression(path) {
      const { node } = path;
      const name = calleeName(node);
      const [first] = node.arguments;
      // What waits for a timer may go on, and fail, during the next test.
      found ||= /^set(Timeout|Immediate)$/.test(nameOf(node.callee));
      if (first && WRITES_FIRST_ARGUMENT.test(name)) noteWrite(path, first);
      const isFixtures = name === 'extend' || (name === 'use' && unwrap(node.callee).type === 'MemberExpression');
      if (first && isFixtures) found ||= !sharesNoFixture(first);
      // A body or hook that a factory made may close over anything.
      if (/^(skip|fixme|beforeEach|afterEach)$/.test(name) || !path.getFunctionParent())
        found ||= path.parent.type === 'ExpressionStatement' && node.arguments.at(-1)?.type === 'CallExpression';
      if (mayRegister(node)) for (const { node: outer } of path.getAncestry()) loadTime.add(outer);
    },
    AssignmentExpression(path) {
      const { left, right } = path.node;
      const isExport = /^(module|exports)$/.test(nameOf(rootOf(left))) && !path.getFunctionParent();
      if (isExport) found ||= !isImmutable(right) && !holdsOnlyImmutables(right);
      else noteWrite(path, left);
    },
    UpdateExpression: (path) => noteWrite(path, path.node.argument),
    UnaryExpression(path) {
      if (path.node.operator === 'delete') noteWrite(path, path.node.argument);
    },
    ExportDefaultDeclaration({ node }) {
      found ||= !isImmutable(node.declaration) && !node.declaration.type.startsWith('TSInterface');
    },
    ClassBody({ node }) {
      found ||= node.body.some(
        (member) => member.type === 'StaticBlock' || ('static' in member && member.static && 'value' in member),
      );
    },
  });

  const isShared = (binding: Binding | undefined): boolean => {
    const home = binding?.scope.getFunctionParent()?.block;
    return !home || loadTime.has(home);
  };
  return (
    found ||
    written.some(isShared) ||
    [...bindings].some((binding) => isShared(binding) && canChange(binding) && outlivesLoading(binding))
  );
}
