// One verdict on a kernel, from whatever evidence there is.
import { bottleneckOf, inViewOfGain, type Bottleneck } from './bottleneck.ts';
import type { KernelEvidence, KernelFigures, KernelFinding, Unchecked } from './evidence.ts';
import { rules } from './rules/all.ts';

/** A smaller gain is lost in the noise of timing. */
export const MIN_SPEEDUP = 1.1;

export interface Verdict {
  bottleneck: Bottleneck;
  /** Faults of correctness first, then the largest gain, then those of unknown gain. */
  findings: KernelFinding[];
  checked: string[];
  unchecked: Unchecked[];
  figures: KernelFigures;
}

const isFault = ({ severity }: KernelFinding): boolean => severity === 'error';

/** Leaves out what would gain too little to be worth a change. */
export function rankFindings(findings: KernelFinding[]): KernelFinding[] {
  return findings
    .filter((finding) => isFault(finding) || finding.speedup === null || finding.speedup >= MIN_SPEEDUP)
    .sort((a, b) => Number(isFault(b)) - Number(isFault(a)) || (b.speedup ?? 0) - (a.speedup ?? 0));
}

/** A verdict whose findings are not yet ranked, and include those that would gain too little. */
export function suspectsOf(evidence: KernelEvidence): Verdict {
  const {
    unusable,
    sources,
    executed,
    resident,
    blame,
    found = [],
    checked = [],
    unchecked = [],
    ...figures
  } = evidence;
  const bottleneck = bottleneckOf(evidence);
  const fitting = rules.filter(({ source }) => !source || (sources ?? ['counters']).includes(source));
  const results = (unusable ? [] : fitting).map((rule) => ({ rule, own: rule.find(evidence, bottleneck) }));
  const onModel = executed?.machine.isMeasured === false && { onModel: true };
  const findingsOf = (isSymptom: boolean): KernelFinding[] =>
    results
      .flatMap(({ rule, own = [] }) => (Boolean(rule.isSymptom) === isSymptom ? own : []))
      .filter(({ kind }) => !found.some((other) => other.kind === kind))
      .map((finding) => ({ groups: [], speedupBasis: 'bound', ...onModel, ...finding }));
  const causes: KernelFinding[] = [
    ...findingsOf(false),
    ...found.map((finding): KernelFinding => ({ speedup: null, speedupBasis: 'bound', ...finding })),
  ];
  const symptoms = findingsOf(true).filter(
    ({ speedup }) => !causes.some((cause) => (cause.speedup ?? 0) >= (speedup ?? 1)),
  );
  const done = new Set([...checked, ...results.flatMap(({ rule, own }) => (own ? [rule.what] : []))]);
  const lacking = [...unchecked, ...results.map(({ rule: { what, needs } }) => ({ what, needs }))];
  return {
    bottleneck,
    findings: [...causes, ...symptoms],
    checked: [...done],
    unchecked: lacking.filter(
      ({ what }, at) => !done.has(what) && lacking.findIndex((each) => each.what === what) === at,
    ),
    figures: unusable ? { timeNs: figures.timeNs } : figures,
  };
}

/** Ranks the findings, and has the limit agree with them. A modelled GPU's gains say nothing of a CPU's limit. */
export function settled(verdict: Verdict): Verdict {
  const findings = rankFindings(verdict.findings);
  const gains = findings.map(({ speedup, speedupBasis, onModel }) =>
    onModel && speedupBasis === 'bound' ? 0 : (speedup ?? 0),
  );
  return { ...verdict, findings, bottleneck: inViewOfGain(verdict.bottleneck, Math.max(0, ...gains)) };
}

export const verdictOf = (evidence: KernelEvidence): Verdict => settled(suspectsOf(evidence));
