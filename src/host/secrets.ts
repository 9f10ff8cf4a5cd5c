export interface Secret {
  /** The variable or option that holds it. */
  name: string;
  value: string;
  /** False for a value that is only private, such as a user's address: honest code may hold that too. */
  isCredential: boolean;
}

const SECRET_WORD =
  /secret|token|passw|passphrase|credential|api[-_]?key|private|(^|[-_])(key|pass|pw|pat|dsn|pin|salt)([-_]\d+)?$|[-_]pwd$|auth(?!or)|authorization|cookie/i;
/** `AUTH_URL` and `TOKEN_FILE` say where a secret is used or kept. */
const ABOUT_A_SECRET =
  /[-_](ur[il]|host|domain|file|path|dir|sock|name|user(name)?|email|provider|mode|type|header|enabled|ttl|length|expiry|expires(_in)?|timeout|strategy|method)$/i;
/** Defaults and switches. They protect nothing, and are ordinary words in any text. */
const COMMON_VALUE =
  /^(true|false|yes|off|none|null|(en|dis)abled|localhost|dev(elopment)?|test(ing)?|example|dummy|changeme|password|secret|token|admin|root|user|postgres|mysql|redis|[01])$/i;
/** A word, or a short mix such as the `e2e`, `v2` and `1` in the names of folders, versions and regions. */
const WORD = /^(\p{Lu}{1,15}|\p{Ll}{0,15}(\p{Lu}\p{Ll}{2,14}){0,4})\d{0,2}$|^(?!\d{3})\w{1,3}$/u;
const URL_PARTS = /^[a-z][\w+.:-]{0,30}:\/\/(?:[^/:@]*:([^/]*)@|([^/:@]*)@)?[^/?#]*(.*)$/i;
const SHORTEST = { named: 3, number: 4, unnamed: 8, words: 16 };

function isSecretName(name: string): boolean {
  return SECRET_WORD.test(name);
}

function readsAsWords(text: string): boolean {
  return text.split(/[^\p{L}\d]+/u).every((piece) => WORD.test(piece));
}

/** A plain address is no secret, but its password is, and so is a token in its path or query. */
function secretsInUrl(name: string, url: string, [password, user = '', rest = '']: string[]): Secret[] {
  const tokens = [user, ...rest.split(/[/?#&=]/)].flatMap((piece) => secretsInValue(name, piece, false));
  const inQuery = [...new URLSearchParams(rest.split('?')[1])].filter(([key]) => isSecretName(key));
  const passwords = [password ?? '', ...inQuery.map(([, value]) => value)];
  const parts = [
    ...tokens.filter(({ isCredential }) => isCredential),
    ...passwords.flatMap((each) => secretsInValue(name, each, true)),
  ];
  return parts.length > 0 ? [{ name, value: url, isCredential: true }, ...parts] : [];
}

/**
 * What must not be shown of a variable's value. Under a name such as `API_TOKEN`, that is nearly any value.
 * Under other names, settings such as `3000`, `eu-west-1`, `tests/e2e` and a base URL are left alone.
 */
export function secretsInValue(
  name: string,
  text: string,
  isNamedSecret = isSecretName(name) && !ABOUT_A_SECRET.test(name),
): Secret[] {
  const value = text.trim().replace(/^(Bearer|Basic) /, '');
  if (COMMON_VALUE.test(value)) return [];
  const url = URL_PARTS.exec(value);
  if (url) return secretsInUrl(name, value, url.slice(1));
  const isPath = /^(\.{0,2}|~)\//.test(value) && readsAsWords(value);
  if (isPath) return [];

  // A key of many lines, or a list, is also quoted piece by piece.
  const pieces = value.split(/[\r\n,;"]+/);
  const parts = pieces.length > 1 ? pieces.flatMap((piece) => secretsInValue(name, piece, false)) : [];
  const whole = (isCredential: boolean): Secret[] => [{ name, value, isCredential }, ...parts];
  const isNumber = /^[\d.:+-]*$/.test(value) && !/\d{12}/.test(value);
  if (isNamedSecret) {
    if (value.length < (isNumber ? SHORTEST.number : SHORTEST.named)) return [];
    return whole(value.length >= (isNumber ? SHORTEST.unnamed : 6));
  }
  if (isNumber || value.length < SHORTEST.unnamed) return [];
  const isPhraseOrPath = /[\s/]/.test(value);
  const isAddress = /^[\w.+-]+[@.][\w.-]+\.[a-z]{2,8}(:\d+)?$|^[a-z-]+:\d+$/.test(value);
  if (!isAddress && !readsAsWords(value)) return whole(!/\s/.test(value) && !/PUBLIC/i.test(name));
  return value.length >= SHORTEST.words && !isPhraseOrPath ? whole(false) : parts;
}

/** Every header may carry a credential, whatever its name. */
const HEADER_OPTIONS = new Set(['extraHTTPHeaders', 'headers']);
const CONTENT_HEADER = /^(accept|content-type)/i;

/** The secrets in an object of options or variables, told by the names that lead to them. */
export function secretsInOptions(options: unknown, isInSecret = false, depth = 5): Secret[] {
  if (typeof options !== 'object' || options === null || depth === 0) return [];
  return Object.entries(options).flatMap(([name, value]) => {
    if (CONTENT_HEADER.test(name)) return [];
    if (typeof value !== 'string') {
      return secretsInOptions(value, isInSecret || HEADER_OPTIONS.has(name) || isSecretName(name), depth - 1);
    }
    if (isInSecret) return secretsInValue(name, value, true);
    return isSecretName(name) || /:\/\/[^/]*@/.test(value) ? secretsInValue(name, value) : [];
  });
}
