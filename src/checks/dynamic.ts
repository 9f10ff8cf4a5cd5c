import type { ListedLeaf, Run } from '../model/evidence.js';
import { projectsNamedBy, sawEveryTest } from '../model/filters.js';
import type { Inventory, Leaf, Unresolved } from '../model/inventory.js';
import { identityOf, leafKey } from '../model/leaf.js';
import { rebaser } from '../model/rebase.js';
import type { Rules } from '../model/rules.js';
import { type Project, playwrightIn } from '../project/project.js';
import { listLeaves } from '../workspace/listing.js';

/** --literal-only: a leaf from a loop, a table or a computed title is still owed, and also counts as unresolved. */
export function rejectingComputed(inventory: Inventory): Inventory {
  const sites = new Map<string, Unresolved>();
  for (const leaf of inventory.leaves.filter(({ computed }) => computed)) {
    const { titlePath: _titlePath, ...place } = identityOf(leaf);
    sites.set(JSON.stringify(place), {
      ...place,
      projects: leaf.projects,
      reason: 'a loop, table or computed title, which --literal-only rejects',
    });
  }
  return { ...inventory, unresolved: [...inventory.unresolved, ...sites.values()] };
}

async function listingFor(
  project: Project,
  rules: Rules,
  runs: Run[],
  needsRunEnvironment: boolean,
): Promise<ListedLeaf[] | undefined> {
  const recorded = runs.filter(({ listing }) => listing);
  if (recorded.length > 0 && recorded.length === runs.length) return recorded.flatMap(({ listing }) => listing ?? []);
  if (needsRunEnvironment && runs.length > 0 && recorded.length === 0 && !runs.some(sawEveryTest)) return undefined;
  // --browser makes the projects that `rules` name.
  const browser = runs.flatMap(({ selection }) => selection.filters).filter((each) => each.startsWith('--browser='));
  // A listing made here shows what .only hid. The runs' own tests add what only their environment had.
  const here = await listLeaves(playwrightIn(project), rules, runs.flatMap(projectsNamedBy), browser.slice(-1));
  if (!needsRunEnvironment) return here;
  const ran = runs.flatMap(
    ({ listing, executions }) =>
      listing ?? executions.map((each) => ({ ...identityOf(each), projects: [each.project], tags: [] })),
  );
  return here && [...here, ...ran];
}

/** Takes tests from Playwright's unfiltered listing: those of file data, and with --allow-dynamic all unresolved ones. */
export async function withListed(inventory: Inventory, project: Project, runs: Run[]): Promise<Inventory> {
  const isDynamic = ({ listable, loopLines }: Unresolved): boolean => !listable && !loopLines;
  const refused = inventory.unresolved.filter((site) => (project.allowDynamic ? site.syntaxError : isDynamic(site)));
  const wanted = inventory.unresolved.filter((site) => site.listable || isDynamic(site));
  const files = new Set(wanted.map(({ file }) => file));
  for (const { file } of refused) files.delete(file);
  if (files.size === 0) return inventory;
  const needsRunEnvironment = wanted.some((site) => files.has(site.file) && isDynamic(site));
  const listing = await listingFor(project, inventory.rules, runs, needsRunEnvironment);
  if (!listing) {
    const why = needsRunEnvironment
      ? ' (--allow-dynamic has no listing: a spec does not load, or the run was filtered and did not record one)'
      : ' (Playwright gives no listing, since a spec does not load)';
    return { ...inventory, unresolved: inventory.unresolved.map((site) => ({ ...site, reason: site.reason + why })) };
  }

  const fromSource = new Set(inventory.leaves.map(leafKey));
  const listed = new Map<string, Leaf>();
  for (const leaf of listing.map(rebaser(inventory.configDir).leaf)) {
    const key = leafKey(leaf);
    if (!files.has(leaf.file) || fromSource.has(key)) continue;
    const earlier = listed.get(key) ?? leaf;
    listed.set(key, { ...earlier, projects: [...new Set([...earlier.projects, ...leaf.projects])], listed: true });
  }
  const isEmptyLoop = ({ file, loopLines }: Unresolved): boolean =>
    loopLines !== undefined &&
    ![...listed.values()].some((leaf) => leaf.file === file && loopLines.includes(leaf.line));
  return {
    ...inventory,
    leaves: [...inventory.leaves, ...listed.values()],
    unresolved: inventory.unresolved.filter((site) => !files.has(site.file) || isEmptyLoop(site)),
  };
}
