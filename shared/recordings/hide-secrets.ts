// A recording names the command that it wrapped, and every viewer can read it.

const HIDDEN = '***';
/** A variable's value that is shorter than this would be found in arguments by chance. */
const MIN_SECRET_CHARACTERS = 6;

/** As `--api-key`, `hfToken` and `PGPASSWORD`, but not `--max-tokens`, `--key-size` or `--password-file`. */
function isSecretName(name: string): boolean {
  const words = name.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();
  return (
    /(key|token|secret|passw(or)?d|passphrase|credentials?|authorization|cookie|signature|webhook)\d*$/.test(words) ||
    /(^|[^a-z])(auth|bearer|creds|dsn|jwt|otp|pass|pat|pw|pwd|sig)\d*$/.test(words)
  );
}

/** Tokens that say what they are, and long runs of letters and digits outside paths. */
const TOKEN_SHAPES = [
  /\b((sk|pk|rk|hf|gh[opsur]|github_pat|glpat|xox[a-z]|nvapi|npm|pypi)[-_]|AKIA|ASIA|AIza)[\w-]{16,}/g,
  /\beyJ[\w-]+\.[\w-]+\.[\w-]*/g,
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[^]*/g,
];
const RANDOM_RUN = /[a-z\d+]{20,}/gi;
const looksRandom = (run: string): boolean => /\d/.test(run) && /[a-z]/i.test(run);

const QUOTED = /"(?:\\.|[^"\\])*"|'[^']*'/.source;
/** `name=`, `name:` or `--name `, anywhere in an argument: it may be a header, a URL, JSON or a shell's script. */
const NAME = /(?<![\w.-])(?:(?<named>[\w.-]+)["']?\s*[=:]\s*|(?<option>-[\w.-]+)\s+)/g;
const VALUE = new RegExp(String.raw`(?:(?:basic|bearer|token)\s+)?(?:${QUOTED}|[^\s&;"']+)`, 'iy');

function hideNamedValues(text: string): string {
  let [result, copied] = ['', 0];
  for (const { 0: prefix, index, groups } of text.matchAll(NAME)) {
    if (index < copied || !isSecretName(groups!.named ?? groups!.option)) continue;
    const start = index + prefix.length;
    // A value that has the argument to itself may hold anything.
    if (index === 0) return prefix + HIDDEN;
    VALUE.lastIndex = start;
    if (!VALUE.test(text)) continue;
    const quote = /["']/.test(text[start]) ? text[start] : '';
    result += text.slice(copied, start) + quote + HIDDEN + quote;
    copied = VALUE.lastIndex;
  }
  return result + text.slice(copied);
}

function hideInArgument(argument: string): string {
  const text = TOKEN_SHAPES.reduce((rest, shape) => rest.replace(shape, HIDDEN), hideNamedValues(argument))
    .replace(/(?<=:\/\/)[^\s/]+@/g, `${HIDDEN}@`)
    .replace(/((?:^|\s)(?:-u|--(?:proxy-)?user)[\s=]["']?[^\s:]*:)[^\s"']+/g, `$1${HIDDEN}`);
  const isPath = /^(-[\w-]+=)?(\.{0,2}|~)\//.test(text);
  return isPath ? text : text.replace(RANDOM_RUN, (run) => (looksRandom(run) ? HIDDEN : run));
}

/** A command line without its passwords, keys and tokens. `env` gives away those that the shell took from variables. */
export function hideSecrets(command: string[], env: Record<string, string | undefined> = {}): string[] {
  const known = Object.entries(env).flatMap(([name, value = '']) =>
    isSecretName(name) && !/^(OLD)?PWD$/.test(name) && value.length >= MIN_SECRET_CHARACTERS ? [value] : [],
  );
  return command.map((argument, position) => {
    const before = command[position - 1] ?? '';
    if (/^-[\w.-]+$/.test(before) && isSecretName(before) && !/^--[a-z]/.test(argument)) return HIDDEN;
    if (/^(-u|--(proxy-)?user)$/.test(before) && argument.includes(':')) return `${argument.split(':')[0]}:${HIDDEN}`;
    return hideInArgument(known.reduce((text, secret) => text.replaceAll(secret, HIDDEN), argument));
  });
}
