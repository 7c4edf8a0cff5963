// The server words a message once, for the command line and the API. The page has its own names for the same things.

type Rewording = [RegExp, string | ((match: string, ...groups: string[]) => string)];

/** `launch.timeoutSeconds` as "Timeout seconds", and `global.0` as "Global". */
function fieldName(path: string): string {
  const name = path.split('.').findLast((part) => !/^\d+$/.test(part))!;
  return /^[a-z]/.test(name)
    ? name[0].toUpperCase() + name.slice(1).replace(/[a-z][A-Z][a-z]/g, ([a, b, c]) => `${a} ${b.toLowerCase()}${c}`)
    : name;
}

const REWORDINGS: Rewording[] = [
  [/with --timeout/g, 'with the deadline under Measure'],
  [/--timeout/g, 'deadline under Measure'],
  [/give --timing\./g, 'fill in the Timing buffer field.'],
  [/--timing (\S+?)(?=\.?(\s|$))/g, '`$1` in the Timing buffer field'],
  [/Give --arg .*/g, 'Fill in each argument.'],
  [/, (such as --global \S+?|as with --target)\.(?=\s|$)/g, '.'],
  [/`zescope mix`/g, 'The Instruction mix tab'],
  [/Run `zescope doctor`/g, 'Open Doctor under Devices'],
  [/`zescope doctor`/g, 'Doctor, under Devices,'],
  // Whatever else a command does has a control nearby, apart from starting and checking the server's machine.
  [/(?<=^|\. )[^.]*`zescope (plan|metrics|leases|users|recordings)\b[^`]*`[^.]*\. ?/g, ''],
  [/(?<=^|; )([a-z][\w.]*): (must|is) /g, (_, path, verb) => `${fieldName(path)} ${verb} `],
  [/(?<=^|; )[a-z][\w.]*: the (?=shortest|longest)/g, 'The '],
];

/** Options that start the server stay as they are, since only a restart can change them. */
export function inPageWords(message: string): string {
  return REWORDINGS.reduce((text, [pattern, words]) => text.replace(pattern, words as string), message).trim();
}
