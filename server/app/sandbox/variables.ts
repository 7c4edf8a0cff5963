const GENERAL = /^(PATH|LD_LIBRARY_PATH|ZESCOPE_(NATIVE_DIR|OCLOC))$/;
const DRIVERS = /^(ZE[LSTX]?|NEO|IGC|OCL|OPENCL|CL_CONFIG|POCL|CUDA|ZESCOPE_SIMULATOR)_\w+$/;
/** Intel's driver reads these whatever NEOReadDebugKeys is. The first gives Arc A doubles, with IGC_EnableDPEmulation. */
const RELEASE_SETTINGS = ['OverrideDefaultFP64Settings', 'EnableLEO'];
/** Its debug settings are named in CamelCase. */
const DEBUG_SETTING = /^[A-Z][A-Z\d]*[a-z][A-Za-z\d]*$/;
/** They name folders that are not in the sandbox, where each user has a cache of their own. */
const CACHE_FOLDERS = ['NEO_CACHE_DIR', 'CUDA_CACHE_PATH'];

/** The part of an environment that drivers and compilers read. */
export function visibleVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const isVisible = (name: string): boolean =>
    GENERAL.test(name) ||
    (DRIVERS.test(name) && !CACHE_FOLDERS.includes(name)) ||
    RELEASE_SETTINGS.includes(name) ||
    (env.NEOReadDebugKeys === '1' && DEBUG_SETTING.test(name));
  return Object.fromEntries(Object.entries(env).filter(([name]) => isVisible(name)));
}
