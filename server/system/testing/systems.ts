import { releaseOf } from '../system.js';

const RELEASES = {
  'debian 12': ['ID=debian\nVERSION_ID="12"', '15'],
  'debian 13': ['ID=debian\nVERSION_ID="13"', '18'],
  'debian sid': ['ID=debian\nVERSION_CODENAME=forky', '21'],
  'ubuntu 24.04': ['ID=ubuntu\nID_LIKE=debian\nVERSION_ID="24.04"', '16'],
  'ubuntu 26.04': ['ID=ubuntu\nID_LIKE=debian\nVERSION_ID="26.04"'],
  fedora: ['ID=fedora\nVERSION_ID=43'],
  rocky: ['ID="rocky"\nID_LIKE="rhel centos fedora"\nVERSION_ID="9.6"', '19'],
  arch: ['ID=arch'],
};

/** A system on which nothing is installed. */
export function systemOf(release: keyof typeof RELEASES) {
  const [osRelease, llvm] = RELEASES[release];
  return {
    ...releaseOf(osRelease),
    hasLists: true,
    installedFromApt: () => false,
    poclsLlvm: () => llvm,
    unlinkedFolder: () => undefined,
  };
}
