// Preloaded into the Node processes of a test. Playwright's spend much of their life compiling the same 10 MB of
// bundles, so this keeps V8's bytecode for those. The code that runs is the same. Node 22 has it as NODE_COMPILE_CACHE.
const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const v8 = require('node:v8');
const vm = require('node:vm');

const FOLDER = path.join(__dirname, '../../../node_modules/.cache/leafproof-tests');
/** Large files that never call `import()`, which a cached script cannot do. */
const BUNDLE = /[\\/]playwright(-core)?[\\/]lib[\\/](\w+[\\/])?(\w+Bundle|expect|runner[\\/]index)\.js$/;

/** A runner and a worker call different functions, so each program has its own. The tag covers V8's flags. */
function cacheFileOf(file) {
  const { size, mtimeMs } = fs.statSync(file);
  const program = path.basename(process.argv[1] ?? '');
  return path.join(FOLDER, [v8.cachedDataVersionTag(), program, path.basename(file), size, mtimeMs].join('-'));
}

function store(script, cacheFile) {
  fs.mkdirSync(FOLDER, { recursive: true });
  fs.writeFileSync(`${cacheFile}.${process.pid}`, script.createCachedData());
  fs.renameSync(`${cacheFile}.${process.pid}`, cacheFile);
}

const compile = Module.prototype._compile;
Module.prototype._compile = function (text, filename, ...rest) {
  if (!BUNDLE.test(filename)) return compile.call(this, text, filename, ...rest);
  const cacheFile = cacheFileOf(filename);
  const cachedData = fs.existsSync(cacheFile) ? fs.readFileSync(cacheFile) : undefined;
  const script = new vm.Script(Module.wrap(text), { filename, cachedData });
  // By then, the functions that V8 compiles on their first call are in it too.
  if (!cachedData) process.once('exit', () => store(script, cacheFile));
  const parameters = [this.exports, Module.createRequire(filename), this, filename, path.dirname(filename)];
  return script.runInThisContext().apply(this.exports, parameters);
};
