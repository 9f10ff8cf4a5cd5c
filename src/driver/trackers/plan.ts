import path from 'node:path';
import type { Document, ToStringOptions } from 'yaml';
import { writeAtomically } from '../../host/atomic-write.js';
import { inputBytes, reading } from '../../host/input-file.js';
import { checked, decodeText } from '../../model/json.js';
import { type Plan, planSchema } from '../../model/plan.js';
import { indexById } from '../scheduler.js';
import { yamlDocument } from '../yaml.js';
import type { Store, StoredIssue, StoredWork } from './work-item.js';
import { ACTOR } from './work-item.js';

type PlannedWork = Plan['work'][number];

function storedIssues({ issues }: PlannedWork): StoredIssue[] {
  return issues.map(({ id, title, description = '', needs = [], scenarios = [], status = 'open', claimedBy }) => ({
    id: String(id),
    title,
    description,
    status,
    blockers: needs.map(String),
    claimedBy,
    scenarios,
  }));
}

/** Scalars are read as text, so that the id 1.10 is not 1.1. A key without a value counts as absent. */
function revive(key: unknown, value: unknown): unknown {
  if (key === 'version') return Number(value);
  return value === '' ? undefined : value;
}

function layoutOf(text: string): ToStringOptions {
  const listIndent = /^work:.*\r?\n(?:\s*#.*\r?\n|\r?\n)*( *)-/m.exec(text)?.[1]?.length;
  const flowCollectionPadding = /: \[ |- \{ /.test(text);
  return { lineWidth: 0, indent: listIndent || 2, indentSeq: listIndent !== 0, flowCollectionPadding };
}

/** A work item in a YAML plan file. */
export class PlanStore implements Store {
  readonly file: string;
  /** Parsing is the slow part, so it is repeated only when someone else changes the file. */
  private parsed?: { text: string; document: Document };

  constructor(
    root: string,
    private readonly workId: string,
    private readonly name: string,
  ) {
    this.file = path.resolve(root, name);
  }

  async read(): Promise<StoredWork> {
    const { plan, work } = this.parse();
    const others = plan.work.filter((other) => other !== work).flatMap(storedIssues);
    return { ...work, scenarios: work.scenarios ?? [], subIssues: storedIssues(work), others };
  }

  async create(title: string, blockers: string[]): Promise<string> {
    const { text, document, plan, work, issuesPath } = this.parse();
    const taken = new Set(plan.work.flatMap(storedIssues).map(({ id }) => id));
    let number = work.issues.length + 1;
    while (taken.has(`${this.workId}.${number}`)) number++;
    const id = `${this.workId}.${number}`;
    const needs = blockers.length > 0 ? document.createNode(blockers, { flow: true }) : undefined;
    document.addIn(issuesPath, document.createNode({ id, title, needs }));
    this.save(text, document);
    return id;
  }

  async setStatus(id: string, status: StoredIssue['status']): Promise<void> {
    const { text, document, work, issuesPath } = this.parse();
    const issuePath = [...issuesPath, work.issues.findIndex((issue) => issue.id === id)];
    document.setIn([...issuePath, 'status'], status);
    if (status === 'in_progress') document.setIn([...issuePath, 'claimedBy'], ACTOR);
    else document.deleteIn([...issuePath, 'claimedBy']);
    this.save(text, document);
  }

  private parse(): { text: string; document: Document; plan: Plan; work: PlannedWork; issuesPath: unknown[] } {
    return reading(this.name, () => {
      const bytes = inputBytes('plan', this.file);
      const clean = decodeText(bytes).replaceAll('\r\n', '\n');
      // With its byte order mark and line endings, which saving keeps.
      const text = bytes.toString();
      if (this.parsed?.text !== text) this.parsed = { text, document: yamlDocument(clean, { schema: 'failsafe' }) };
      const { document } = this.parsed;
      const plan = checked(document.toJS({ reviver: revive }), planSchema);
      const ids = [...indexById(plan.work.map(({ id }) => ({ id: String(id) }))).keys()];
      const index = ids.indexOf(this.workId);
      const work = plan.work[index];
      if (!work) throw new Error(`there is no work item ${this.workId}. It has: ${ids.join(', ') || 'none'}.`);
      return { text, document, plan, work, issuesPath: ['work', index, 'issues'] };
    });
  }

  private save(before: string, document: Document): void {
    this.parsed = undefined;
    const body = document.toString(layoutOf(before));
    const mark = before.startsWith('\uFEFF') ? '\uFEFF' : '';
    const text = mark + (before.includes('\r\n') ? body.replaceAll('\n', '\r\n') : body);
    writeAtomically(this.file, text);
    this.parsed = { text, document };
  }
}
