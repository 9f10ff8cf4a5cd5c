import path from 'node:path';
import { readCheckpoint } from '../../../src/driver/automate/checkpoint.js';
import { planLayers } from '../../../src/driver/dispatch/dispatch.js';
import { Journal } from '../../../src/driver/dispatch/journal.js';
import { loadTeaConfig } from '../../../src/driver/tea/config.js';
import { readJson } from '../../../src/host/input-file.js';
import { LeafproofError, readEvidence } from '../../../src/index.js';
import { manifestSchema } from '../../../src/model/manifest.js';
import { readBaseline, readSettings } from '../../../src/project/own-files.js';
import { readStory } from '../../../src/project/story/criteria.js';

/** What reads each file of `storedProject`. */
export const READERS = {
  'story.md': async (root) => readStory(root, 'story.md'),
  'leafproof.plan.yaml': (root) => planLayers({ projectRoot: root, workId: 'w' }),
  'leafproof.config.json': readSettings,
  'leafproof.baseline.json': readBaseline,
  'checkpoint.md': async (root) => readCheckpoint(root, 'checkpoint.md'),
  'manifest.json': async (root) => readJson('manifest', path.join(root, 'manifest.json'), manifestSchema),
  '_bmad/tea/config.yaml': async (root) => loadTeaConfig(root),
  'state.json': async (root) => new Journal(root, 'unused').state,
  async 'failed-run.json'(root) {
    const [run] = await readEvidence({ projectRoot: root, evidence: ['failed-run.json'] });
    if (run.status === 'unreadable') throw new LeafproofError('usage', `${run.path}: ${run.reason}`);
    return run;
  },
};
