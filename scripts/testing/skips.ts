/** Names the tests that did not run. Returns whether that is allowed, which it is not in CI. */
export function reportSkips(names: string[]): boolean {
  const isForbidden = Boolean(process.env.ZESCOPE_TEST_NO_SKIPS);
  if (names.length > 0 && (isForbidden || process.env.npm_lifecycle_event === 'test'))
    console.error(`SKIPPED${isForbidden ? ', which fails this run' : ''}:\n  ${names.join('\n  ')}`);
  return names.length === 0 || !isForbidden;
}
