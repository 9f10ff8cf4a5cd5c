import type { UnresolvedSite } from '../reading.js';
import { isCallable, Registrar, type Switch } from '../runtime/callables.js';
import { call } from '../runtime/calls.js';
import { allocate } from '../runtime/current.js';
import type { Doubt } from '../runtime/doubt.js';
import { LIMITS, LimitExceeded } from '../runtime/limits.js';
import { truthOf } from '../runtime/operators.js';
import type { DryRun } from '../runtime/run.js';
import { explain, isFileData, Unknown } from '../runtime/unknown.js';
import { Obj, type Site, type Value } from '../runtime/values.js';
import { declaresTest, hasLiteralTitle, hasTestLikeCallee, obstacleTo, tagsOf } from './arguments.js';
import { type Condition, type Declaration, isParking, type Obstacle } from './declaration.js';
import { startOf } from './position.js';

type Declarer = Pick<Registrar, 'declares' | 'modifiers' | 'switches' | 'fixtures'>;

const mayRegisterThrough = (callee: Unknown): string => `this may register tests, through ${explain(callee)}`;

const MOST_KEPT_AT_A_LIMIT = 1000;

/** What one load of a spec registers, and what it could not tell. */
export class Registry {
  readonly tests: Declaration[] = [];
  readonly unresolved = new Map<string, UnresolvedSite>();
  /** Folders of packages that were not read, though a registration may depend on them. */
  readonly wantedPackages = new Set<string>();
  /** Whether a registration depends on what a file holds. */
  wantsData = false;
  /** For each loop over file data, the calls in it that declare a test. */
  readonly dataLoops = new Map<Doubt, Site[]>();
  usesAnotherRunner = false;
  readonly file: Declaration;
  /** The describe whose body is running, or the file. */
  suite: Declaration;
  private readonly suspectCalls: Obstacle[] = [];

  constructor(
    private readonly run: DryRun,
    readonly traces = false,
  ) {
    this.file = {
      site: run.site,
      title: '',
      pathLength: 0,
      tags: [],
      modifiers: [],
      switches: [],
      computed: false,
      fixtures: [],
      hooks: [],
      conditions: [],
    };
    this.suite = this.file;
  }

  flag(site: Site, reason: string, cause?: Unknown, marks?: Pick<UnresolvedSite, 'listable'>): void {
    const at = startOf(site);
    const key = `${at.file}:${at.line}:${at.column}`;
    const earlier = this.unresolved.get(key);
    if (!earlier || (earlier.listable && !marks?.listable)) this.unresolved.set(key, { at, reason, ...marks });
    this.want(cause);
  }

  private want(cause?: Unknown): void {
    this.wantsData ||= isFileData(cause);
    if (cause?.origin?.kind === 'package') this.wantedPackages.add(cause.origin.folder);
  }

  /** Notes a call into an import that was not read. */
  noteImportedCall(callee: Unknown, looksLikeRegistration: boolean): void {
    const { site } = this.run;
    const isInSpec = site.source === this.run.loader.entry;
    if (looksLikeRegistration && callee.origin?.kind === 'package') this.want(callee);
    else if (looksLikeRegistration && (isInSpec || hasTestLikeCallee(site)))
      this.flag(site, mayRegisterThrough(callee));
    if (isInSpec) this.suspect(callee);
  }

  /** Notes a call that looks like a test, of something unknown. That may be a `test` which was lost track of. */
  noteLookalike(callee: Unknown): void {
    const { site, loader } = this.run;
    if (site.source !== loader.entry || !loader.hasLoadedPlaywright || !hasTestLikeCallee(site)) return;
    this.suspect(callee);
  }

  private suspect(callee: Unknown): void {
    allocate('declaration');
    this.suspectCalls.push({ site: this.run.site, reason: mayRegisterThrough(callee), cause: callee });
  }

  /** A spec that lists nothing must not do so silently, if code that was not read could have filled it. */
  flagIfEmpty(): void {
    const [first] = this.suspectCalls;
    if (!first || this.tests.length > 0 || this.unresolved.size > 0 || this.usesAnotherRunner) return;
    this.flag(first.site, first.reason);
    for (const { cause } of this.suspectCalls) this.want(cause);
  }

  /** A load that passed a limit keeps the tests that came before, unless a runaway loop seems to have made them. */
  dropIfRunaway(): void {
    if (this.tests.length > MOST_KEPT_AT_A_LIMIT) this.tests.length = 0;
  }

  /** `(condition ? test : test.skip)(…)` declares the same test whatever the condition. */
  declareEitherWay(choice: Unknown, args: Value[]): boolean {
    const { options, exhaustive } = choice;
    const [first] = options;
    if (!exhaustive || !(first instanceof Registrar)) return false;
    const alike = options.filter((option) => option instanceof Registrar).filter((o) => o.declares === first.declares);
    if (alike.length < options.length || (first.declares === 'test' && !declaresTest(args, this.run.site)))
      return false;
    const certain = first.modifiers.filter((word) => alike.every(({ modifiers }) => modifiers.includes(word)));
    const isConditionalSkip = ({ word }: Switch): boolean => isParking(word) && !certain.includes(word);
    const switches = alike.flatMap((option) => option.switches).filter((each) => !isConditionalSkip(each));
    const uncertain = alike.flatMap(({ modifiers }) => modifiers).filter((word) => !certain.includes(word));
    const conditions = uncertain
      .filter((word) => isParking(word) || word === 'fail')
      .map((word) => ({ word, doubt: choice }));
    this.declare({ ...first, modifiers: certain, switches }, args, conditions);
    return true;
  }

  /** `test.skip()` and its kin, outside a test. They cover the whole suite. */
  modify(modifier: string, args: Value[]): void {
    const applies = args.length === 0 || (!isCallable(args[0]) && truthOf(args[0]) === true);
    const mayBeCallback = args[0] instanceof Unknown && args[0].options.some(isCallable);
    const { site, doubt } = this.run;
    allocate('declaration');
    if (!applies || mayBeCallback || doubt) {
      if (applies || truthOf(args[0]) !== false) this.suite.conditions.push({ word: modifier, site, doubt });
      return;
    }
    if (!this.suite.modifiers.includes(modifier)) this.suite.modifiers.push(modifier);
    this.suite.switches.push({ word: modifier, site });
  }

  /** `describe.configure`, of which only a mode that may be serial matters. */
  configure(options: Value): undefined {
    const mode = options instanceof Obj ? (options.open ?? options.props.get('mode')) : options;
    allocate('object');
    if (mode !== undefined && mode !== 'default' && mode !== 'parallel')
      this.suite.switches.push({ word: 'serial', site: this.run.site });
  }

  declare({ declares, modifiers, switches, fixtures }: Declarer, args: Value[], conditions: Condition[] = []): void {
    const { run } = this;
    const { site } = run;
    const isAnonymous = declares === 'describe' && args.length === 1;
    const [title, second, third] = isAnonymous ? ['', ...args] : args;
    const [details, body] = isCallable(second) || args.length < 3 ? [undefined, second] : [second, third];
    const tags = tagsOf(run, details);
    const words = [title, ...(tags instanceof Unknown ? [] : tags)].filter((word) => typeof word === 'string');
    const pathLength = words.reduce((sum, word) => sum + word.length + 1, this.suite.pathLength + 1);
    const declaration: Declaration = {
      parent: this.suite,
      site,
      title: typeof title === 'string' ? title : '',
      pathLength,
      tags: tags instanceof Unknown ? [] : tags,
      modifiers: [...modifiers],
      switches: [...switches],
      computed: this.suite.computed || run.loopDepth > 0 || !(isAnonymous || hasLiteralTitle(site)),
      body,
      fixtures,
      hooks: [],
      conditions,
      obstacle: this.suite.obstacle ?? obstacleTo(run, title, tags, pathLength),
    };
    site.scope?.keep();
    allocate('declaration');
    // A leaf spells its whole path out.
    if (!declaration.obstacle) allocate('item', pathLength >> 2);
    if (declares === 'describe') this.enter(declaration);
    else if (declaration.obstacle) this.flagTest(declaration.obstacle, [title, tags]);
    else if (this.tests.push(declaration) > LIMITS.leaves)
      throw new LimitExceeded(`it registers more than ${LIMITS.leaves} tests`);
  }

  private flagTest({ site, reason, cause }: Obstacle, labels: unknown[]): void {
    const { doubts } = this.run;
    const causes = [cause, ...doubts.map((doubt) => doubt.cause), ...labels.filter((each) => each instanceof Unknown)];
    const loop = doubts.find((doubt) => doubt.repeats && isFileData(doubt.cause));
    if (loop) this.dataLoops.set(loop, [...new Set(this.dataLoops.get(loop)).add(this.run.site)]);
    this.wantsData ||= causes.some(isFileData);
    this.flag(site, reason, cause, causes.every(isFileData) ? { listable: true } : undefined);
  }

  private enter(suite: Declaration): void {
    const { body, site } = suite;
    if (body instanceof Unknown && !body.exhaustive)
      this.flag(site, `the body of this describe depends on ${explain(body)}`, body);
    const outer = this.suite;
    this.suite = suite;
    try {
      call(this.run, body, []);
    } finally {
      this.suite = outer;
    }
  }
}
