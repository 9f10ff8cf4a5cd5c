/** Ends the output with a plain `N passed, N failed`. A file that does not load and an unhandled error each count as failed. */
export default class TallyReporter {
  onTestRunEnd(modules, unhandledErrors) {
    const count = (state) => modules.flatMap((module) => [...module.children.allTests(state)]).length;
    const brokenFiles = modules.filter((module) => !module.ok() && module.children.allTests('failed').next().done);
    const failed = count('failed') + brokenFiles.length + unhandledErrors.length;
    const skipped = count('skipped') ? `, ${count('skipped')} skipped` : '';
    console.log(`${count('passed')} passed, ${failed} failed${skipped}`);
  }
}
