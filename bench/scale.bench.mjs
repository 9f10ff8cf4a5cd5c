import { timeCommands } from './support/commands.mjs';
import { growth, SIZES } from './support/growth.mjs';
import { createProject } from './support/project.mjs';
import { generateSuite } from './support/suite.mjs';

export default function* everyCommandBySize() {
  const bySize = SIZES.map((specs) => [...timeCommands(createProject(generateSuite({ specs, projects: 1 })))]);
  for (const [index, { name, viaLibrary }] of bySize[0].entries()) {
    const takenBy = (way) => bySize.map((commands) => commands[index][way]);
    yield growth(`${name}, CLI`, takenBy('viaCli'));
    if (viaLibrary) yield growth(`${name}, library`, takenBy('viaLibrary'));
  }
}
