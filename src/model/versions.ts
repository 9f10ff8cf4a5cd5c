/** Whether a version of Playwright, such as `1.56.1`, is older than 1.`minor`. */
export function isOlderThan(version: string, minor: number): boolean {
  const [major, own = 0] = version.split('.').map(Number);
  return major === 1 && own < minor;
}
