import fs from 'node:fs';

/** Modules that export their own path. */
export const modules = (...files) =>
  Object.fromEntries(
    files.map((file) => [
      file,
      /\.m[jt]s$|^esm\/|\.tsx?$/.test(file) ? `export default '${file}';` : `module.exports = '${file}';`,
    ]),
  );

export function link(project, name, target) {
  fs.symlinkSync(project.path(target), project.path(`node_modules/${name}`));
}
