import { configPath, locateConfig } from '../host/playwright.js';
import { LeafproofError, messageOf } from '../model/errors.js';
import { grepMatcher } from '../model/lane-selection.js';
import { constantsOf } from '../model/lanes.js';
import { SETTINGS_FILE } from '../model/own-files.js';
import { holds } from '../model/paths.js';
import { projectsMatching } from '../model/projects.js';
import type { Rules } from '../model/rules.js';
import type { Lane } from '../model/settings.js';
import type { Project } from './project.js';

export interface OpenLane {
  /** Empty for a suite without lanes. */
  name: string;
  lane: Lane;
  /** With the lane's config, environment and constants. */
  project: Project;
  /** The same for lanes that share a config and an environment, and so an inventory. */
  setup: string;
}

function invalid(name: string, reason: string): LeafproofError {
  return new LeafproofError('config', `${SETTINGS_FILE}: lane "${name}": ${reason}`);
}

export function openLane(given: Project, name: string, lane: Lane): OpenLane {
  try {
    for (const pattern of [lane.grep, lane.grepInvert]) if (pattern) grepMatcher(pattern);
    const config = lane.config ? locateConfig(given.root, lane.config) : given.config;
    if (!holds(given.root, config.dir)) throw new Error('its config is outside the project root.');
    const constants = constantsOf(given.settings, lane);
    const project = { ...given, config, constants, env: { ...(given.env ?? process.env), ...lane.env } };
    return { name, lane, project, setup: JSON.stringify([configPath(config), constants]) };
  } catch (error) {
    throw invalid(name, messageOf(error));
  }
}

/** A suite without lanes is one lane, which has no name and leaves the project as it is. */
export function openLanes(project: Project): OpenLane[] {
  const declared = Object.entries(project.settings.lanes ?? {});
  if (declared.length === 0) return [{ ...openLane(project, '', {}), project }];
  return declared.map(([name, lane]) => openLane(project, name, lane));
}

/** For a check that owes the project's config as a whole. */
export function withoutLanes(project: Project): Project {
  return { ...project, settings: { ...project.settings, lanes: undefined } };
}

/** A misspelt project would quietly leave its tests to no lane. */
export function requireProjects({ name, lane }: OpenLane, rules: Rules): void {
  const unknown = lane.projects?.find((project) => projectsMatching(project, rules).length === 0);
  if (unknown !== undefined) throw invalid(name, `its config has no project named "${unknown}".`);
}

/** A lane that only the change under review declares is not in the settings that apply. Then all is owed. */
export function declaredLane({ settings }: Project, lane: string | undefined): string | undefined {
  return lane !== undefined && Object.hasOwn(settings.lanes ?? {}, lane) ? lane : undefined;
}
