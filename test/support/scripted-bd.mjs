// Stands in for the `bd` CLI, with the surprises of release 0.62.0. Its database is beads.json in the working folder.
import fs from 'node:fs';
import { parseArgs } from 'node:util';

const typed = (type, names) => names.split(' ').map((name) => [name, { type }]);
const options = Object.fromEntries([
  ...typed('string', 'actor limit status assignee title parent deps'),
  ...typed('boolean', 'json all include-gates claim force no-inherit-labels'),
]);
const { values: flags, positionals } = parseArgs({ options, allowPositionals: true });
const [command, id] = positionals;
const beads = JSON.parse(fs.readFileSync('beads.json', 'utf8'));
const find = (wanted) => beads.find((bead) => bead.id === wanted);
const targets = (bead, type) =>
  (bead.dependencies ?? []).filter((edge) => edge.type === type).map((edge) => find(edge.depends_on_id));
const childrenOf = (parent) => beads.filter((bead) => targets(bead, 'parent-child').includes(parent));
const isClosed = ({ status }) => status === 'closed';

const isBlocked = (bead) =>
  // As bd's help says, a blocker in another project holds. `find` does not know those.
  [...targets(bead, 'blocks'), ...targets(bead, 'conditional-blocks')].some((each) => !each || !isClosed(each)) ||
  !targets(bead, 'waits-for').flatMap(childrenOf).every(isClosed) ||
  targets(bead, 'parent-child').some(isBlocked);

function fail(error) {
  console.log(JSON.stringify({ error }));
  process.exit(1);
}

const commands = {
  list: () =>
    beads
      .filter((bead) => flags['include-gates'] || bead.issue_type !== 'gate')
      .filter((bead) => flags.all || !isClosed(bead))
      .slice(0, Number(flags.limit ?? 50) || undefined),
  ready: () =>
    beads
      .filter((bead) => bead.status === 'open' && !isBlocked(bead) && !(Date.parse(bead.defer_until) > Date.now()))
      .slice(0, Number(flags.limit ?? 10) || undefined),
  update(bead) {
    if (flags.claim) {
      if (process.env.SCRIPTED_BD_BLOCKER)
        bead.dependencies.push({ depends_on_id: process.env.SCRIPTED_BD_BLOCKER, type: 'blocks' });
      if (isBlocked(bead)) return new Error('cannot claim a blocked issue');
      bead.assignee ||= process.env.SCRIPTED_BD_RIVAL;
      if (bead.assignee) return new Error(`already claimed by ${bead.assignee}`);
      Object.assign(bead, { status: 'in_progress', assignee: flags.actor });
    }
    if (flags.status) bead.status = flags.status;
    if (flags.assignee !== undefined) bead.assignee = flags.assignee || undefined;
    return [bead];
  },
  close(bead) {
    if (!flags.force && !targets(bead, 'blocks').every(isClosed)) return new Error('blocked by open issues');
    bead.status = 'closed';
    for (const parent of targets(bead, 'parent-child')) {
      if (parent.issue_type === 'epic' && childrenOf(parent).every(isClosed)) parent.status = 'closed';
    }
    return [bead];
  },
  reopen: (bead) => [Object.assign(bead, { status: 'open' })],
  create() {
    const parent = find(flags.parent);
    const bead = {
      id: `${parent.id}.${childrenOf(parent).length + 1}`,
      title: flags.title,
      status: 'open',
      labels: flags['no-inherit-labels'] ? undefined : parent.labels,
      dependencies: [
        { depends_on_id: parent.id, type: 'parent-child' },
        ...(flags.deps?.split(',') ?? []).filter(find).map((depends_on_id) => ({ depends_on_id, type: 'blocks' })),
      ],
    };
    beads.push(bead);
    return bead;
  },
};

if (process.env.BD_DISABLE_METRICS !== '1') fail('usage metrics are on');
if (process.env.SCRIPTED_BD_FAILS === command) fail('database is locked');
const data = commands[command](find(id));
fs.writeFileSync('beads.json', JSON.stringify(beads));
if (data instanceof Error) fail(data.message);
console.log(JSON.stringify(process.env.BD_JSON_ENVELOPE ? { schema_version: 1, data } : data));
