import { expect, test } from 'vitest';
import { withGains } from './conclusions.ts';

const finding = (kind, speedup) => ({ kind, speedup, speedupBasis: 'bound', evidence: [] });
const trial = (kinds, speedup, variant, more = {}) => ({
  ...{ kinds, variant: { change: '', ...variant }, isTimed: true, ...more },
  gain: { speedup, originalNs: speedup * 1000, variantNs: 1000, isClear: true },
});

test('a variant that both fills the device and evens the work gives its gain to the main cause, and may clear both', () => {
  const suspects = [finding('small-launch', 4), finding('stragglers', 8)];
  const gains = (speedup) => {
    const split = trial(['small-launch', 'stragglers'], speedup, { mainKinds: ['stragglers'] });
    return withGains(suspects, [split], [256], false).map((one) => `${one.speedup} ${one.speedupBasis}`);
  };
  expect(gains(9)).toEqual(['4 bound', '9 measured']);
  expect(gains(1)).toEqual(['1 measured', '1 measured']);
});

test('outputs that prove nothing give a gain and no fix', () => {
  const fixOf = (isUnproven) => {
    const single = trial(['fp64'], 5, { fix: { options: '' } }, { outputs: 'identical', isUnproven });
    const [{ speedup, fix }] = withGains([finding('fp64', 2)], [single], [256], false);
    return [speedup, fix !== undefined];
  };
  expect([fixOf(false), fixOf(true)]).toEqual([
    [5, true],
    [5, false],
  ]);
});
