/** How the page and the Markdown begin. */
const OPENING =
  /^(## leafproof: (PASS|FAILED|RED-VERIFIED)\r?\n|<!doctype html>\s*<html lang="en">[\s\S]{0,500}<title>leafproof: )/;

/** Whether the text is a verdict in one of the formats that `--report` writes. */
export function isReport(text: string): boolean {
  if (OPENING.test(text)) return true;
  try {
    const { outcome, findings, counts, runs } = JSON.parse(text);
    const isVerdict = typeof outcome === 'string' && Array.isArray(findings) && typeof counts?.owed === 'number';
    return isVerdict || (runs.length === 1 && runs[0].tool.driver.name === 'leafproof');
  } catch {
    return false;
  }
}
