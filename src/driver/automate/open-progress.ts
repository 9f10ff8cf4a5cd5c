import { runIdentity } from '../tea/mode.js';
import { readBytes } from './backup.js';
import { type Checkpoint, readCheckpoint } from './checkpoint.js';
import { CheckpointProgress } from './progress.js';
import type { Session } from './session.js';

/** What a new checkpoint starts with. An existing one's own values win. */
function startingFields({
  id,
  request,
  mode,
  project,
  targets,
  tea,
  checkpointFile,
  redactor,
}: Session): Checkpoint['fields'] {
  const story = project.story?.file;
  const { storyKey, runKey, runScope } = runIdentity({ story, targets });
  const { auto_validate, auto_heal_failures, max_healing_iterations, use_mcp_healing } = tea;
  return {
    leafproof_version: 1,
    ...{ runScope, runKey, testEntry: 'automate', testMode: mode, test_mode: mode, test_operation: 'create' },
    ...{
      cli_request_id: id,
      cli_request: redactor.redact(request),
      cli_story: story ?? null,
      cli_targets: targets,
      inputDocuments: story ? [story] : [],
    },
    ...(mode === 'red' && { storyId: storyKey, storyKey, storyFile: story, atddChecklistPath: checkpointFile }),
    ...{
      stepsCompleted: [],
      auto_validate,
      auto_heal_failures,
      max_healing_iterations,
      use_mcp_healing,
      healing_rounds_used: 0,
    },
  };
}

/** The same Create, run again after it was cut short, must not take the unproven tests that it wrote for the user's. */
function unfinishedWork({ project, checkpointFile, mode, request, redactor }: Session): Checkpoint['fields'] {
  try {
    const { workflowStatus, testMode, cli_request, leafproof_originals } = readCheckpoint(
      project.root,
      checkpointFile,
    ).fields;
    const isSame = workflowStatus === 'in-progress' && testMode === mode && cli_request === redactor.redact(request);
    return isSame ? { leafproof_originals } : {};
  } catch {
    // Create replaces whatever is there.
    return {};
  }
}

export function openProgress(session: Session): CheckpointProgress {
  const { existing, checkpointFile: file, project, evidence } = session;
  const replaced = existing ? null : readBytes(project.root, file);
  if (replaced) evidence.write('replaced-checkpoint.md', replaced);
  const kept = Object.entries(existing?.fields ?? unfinishedWork(session)).filter(([, value]) => value !== null);
  const fields = { ...startingFields(session), ...Object.fromEntries(kept), workflowStatus: 'in-progress' };
  return new CheckpointProgress(session, { file, fields, body: existing?.body ?? '' });
}
