import { gitRecords } from '../../host/git.js';

/** The marked commits of one behaviour, ancestors first. */
export interface BehaviourCommits {
  name: string;
  reds: string[];
  greens: string[];
  /** The reds that no green follows. */
  open: string[];
  /** The greens that follow no red. */
  unfounded: string[];
  /** Each green that no other follows, with the reds before it. Earlier greens may be partial steps. */
  closings: Map<string, string[]>;
}

const MARK = /^(test\(red\)|feat\(green\))!?:\s*(\S.*)$/i;

/** Pairs the marked commits that `head` has and `base` lacks, by ancestry. */
export async function behavioursIn(top: string, base: string, head: string): Promise<BehaviourCommits[]> {
  const format = ['-z', '--topo-order', '--reverse', '--no-show-signature', '--format=%H %P%n%s'];
  const markedBefore = new Map<string, Set<string>>();
  const named = new Map<string, Pick<BehaviourCommits, 'name' | 'reds' | 'greens'>>();
  for (const record of await gitRecords(top, ['log', ...format, `${base}..${head}`, '--'])) {
    const [ids = '', subject = ''] = record.split('\n');
    const [commit = '', ...parents] = ids.split(' ');
    const [, mark, text] = MARK.exec(subject.trim()) ?? [];
    const inherited = parents.flatMap((parent) => [...(markedBefore.get(parent) ?? [])]);
    markedBefore.set(commit, new Set(mark ? [...inherited, commit] : inherited));
    if (!mark || !text) continue;
    const name = text.replace(/\s+/g, ' ');
    const behaviour = named.get(name.toLowerCase()) ?? { name, reds: [], greens: [] };
    named.set(name.toLowerCase(), behaviour);
    (/red/i.test(mark) ? behaviour.reds : behaviour.greens).push(commit);
  }
  const follows = (later: string, earlier: string): boolean =>
    later !== earlier && markedBefore.get(later)?.has(earlier) === true;
  return [...named.values()].map(({ name, reds, greens }) => {
    const redsBefore = (green: string): string[] => reds.filter((red) => follows(green, red));
    const last = greens.filter((green) => redsBefore(green).length > 0 && !greens.some((next) => follows(next, green)));
    return {
      name,
      reds,
      greens,
      open: reds.filter((red) => !greens.some((green) => follows(green, red))),
      unfounded: greens.filter((green) => redsBefore(green).length === 0),
      closings: new Map(last.map((green) => [green, redsBefore(green)])),
    };
  });
}
