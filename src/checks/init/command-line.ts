/** A word that a POSIX shell reads back unchanged. */
function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** A leafproof command for someone to run, in `folder` if that is not where they are. */
export function commandLine(words: string[], folder = '.'): string {
  const command = ['npx', 'leafproof', ...words.map(shellWord)].join(' ');
  return folder === '.' ? command : `cd ${shellWord(folder)} && ${command}`;
}
