import { escapeRegExp } from '../../model/regexp.js';

/** What any program needs to find its tools, its temp folder, its browsers and the network. */
export const ALLOWED = [
  ...['PATH', 'HOME', 'USER', 'LOGNAME', 'LANG', 'LC_ALL', 'LC_CTYPE', 'TZ', 'TMPDIR'],
  ...['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY', 'http_proxy', 'https_proxy', 'no_proxy'],
  ...['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'PLAYWRIGHT_BROWSERS_PATH'],
  ...['SystemRoot', 'ComSpec', 'PATHEXT', 'USERPROFILE', 'APPDATA', 'LOCALAPPDATA', 'TEMP', 'TMP'],
];

const SECRET_NAME = /KEY|TOKEN|SECRET|PASS|PWD|CREDENTIAL|AUTH|(^|_)PIN($|_)/i;
/** Shorter values, such as the `1` of `CI=1`, are all over any text. */
const SECRET_LENGTH = { named: 3, other: 8 };

export function pick(env: NodeJS.ProcessEnv, names: string[]): NodeJS.ProcessEnv {
  return Object.fromEntries(names.filter((name) => env[name] !== undefined).map((name) => [name, env[name]]));
}

/** Hides the values of `secretNames`, and the password of any URL in `env`. */
export function createRedactor(env: NodeJS.ProcessEnv, secretNames: string[]): (text: string) => string {
  const secrets = Object.entries(env).flatMap(([name, value = '']) => {
    const password = /:\/\/[^/:@]*:([^/@]{3,})@/.exec(value)?.slice(1) ?? [];
    if (!secretNames.includes(name)) return password;
    const shortest = SECRET_LENGTH[SECRET_NAME.test(name) ? 'named' : 'other'];
    const lines = value.split(/\r?\n/).filter((line) => line.length >= SECRET_LENGTH.other);
    return [...password, ...lines, ...(value.trim().length >= shortest ? [value.trim()] : [])];
  });
  if (secrets.length === 0) return (text) => text;
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
  const spellings = secrets
    .flatMap((secret) => [secret, inJson(secret), inJson(inJson(secret)), encodeURIComponent(secret)])
    .sort((a, b) => b.length - a.length);
  const pattern = new RegExp(spellings.map(escapeRegExp).join('|'), 'g');
  return (text) => text.replace(pattern, '[redacted]');
}
