import { existsSync, mkdirSync, symlinkSync, utimesSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { fingerprint } from '../../fingerprint.ts';
import { rookeryHome } from '../../paths.ts';
import type { Environment } from '../environment.ts';
import { pruneOldEntries } from '../prune.ts';
import { realPath } from '../real-path.ts';
import type { Confinement } from './confinement.ts';

const KEEP_DAYS = 14;

/** Installed in `~/.cache`, and not rebuildable without the network. The private cache links to them. */
const TOOLCHAINS = ['ms-playwright', 'Cypress', 'puppeteer', 'node/corepack', 'node-gyp', 'pypoetry/virtualenvs'];

/** The user's own caches are run from later, outside any sandbox, so a command must not be able to write to them. */
export function scratchFor(root: string): Confinement['scratch'] {
  const all = join(realPath('/', rookeryHome()), 'sandbox');
  const own = join(all, fingerprint(root));
  const scratch = { temporary: join(own, 'tmp'), cache: join(own, 'cache') };
  mkdirSync(scratch.temporary, { recursive: true, mode: 0o700 });
  utimesSync(own, new Date(), new Date());
  if (mkdirSync(scratch.cache, { recursive: true })) {
    linkToolchains(scratch.cache);
    void pruneOldEntries(all, KEEP_DAYS);
  }
  return scratch;
}

function linkToolchains(cache: string) {
  for (const name of TOOLCHAINS) {
    const installed = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), name);
    if (!existsSync(installed)) continue;
    mkdirSync(dirname(join(cache, name)), { recursive: true });
    symlinkSync(installed, join(cache, name));
  }
}

/** Points tools at the scratch directories, as a command sees them. */
export function scratchEnvironment({ temporary, cache }: Confinement['scratch'], network: boolean): Environment {
  const caches = {
    npm_config_cache: 'npm',
    BUN_INSTALL_CACHE_DIR: 'bun',
    PIP_CACHE_DIR: 'pip',
    UV_CACHE_DIR: 'uv',
    MPLCONFIGDIR: 'matplotlib',
    GOCACHE: 'go-build',
    CCACHE_DIR: 'ccache',
    // These hold downloads. Offline, the user's own copies are read instead.
    ...(network && { GOMODCACHE: 'go-mod', CARGO_HOME: 'cargo', GRADLE_USER_HOME: 'gradle' }),
  };
  return {
    ...Object.fromEntries(Object.entries(caches).map(([variable, name]) => [variable, join(cache, name)])),
    XDG_CACHE_HOME: cache,
    XDG_RUNTIME_DIR: temporary,
    TMPDIR: temporary,
    TMP: temporary,
    TEMP: temporary,
  };
}
