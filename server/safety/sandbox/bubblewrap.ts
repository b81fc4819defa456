import { existsSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { isInside } from '../../paths.ts';
import { findProgram } from '../commands/spawn.ts';
import { type Confinement, pinnedDirectories, type Sandbox } from './confinement.ts';

const SCRATCH = { temporary: '/tmp', cache: '/run/rookery-cache' };
/** Replaced whole. They are where the host keeps nearly all of its sockets. */
const REPLACED = ['/tmp', '/run'];

type Mount = [option: string, ...source: string[], target: string];

export const bubblewrap: Sandbox = {
  name: 'bubblewrap',
  remedy:
    'Install bubblewrap (apt, dnf or pacman). It needs unprivileged user namespaces, which a container or ' +
    "Ubuntu's AppArmor policy may forbid; docs/security.md says how to allow them.",
  program: () => findProgram('bwrap'),
  scratchInside: () => SCRATCH,
  wrap({ program, args, env }, confinement) {
    const searched = (env.PATH ?? '').split(':').map((entry) => (isReplaced(entry) ? (real(entry) ?? entry) : entry));
    const options = [
      ...['--unshare-user-try', '--unshare-pid', '--unshare-ipc', '--cap-drop', 'ALL', '--die-with-parent'],
      ...(confinement.network ? [] : ['--unshare-net']),
      ...mountsOf(confinement, searched).flat(),
      ...['--chdir', confinement.root],
    ];
    return { args: [...options, '--', program, ...args], env: { ...env, PATH: searched.join(':') } };
  },
};

function mountsOf(confinement: Confinement, searched: string[]): Mount[] {
  const { root, folder = root, readOnly, hidden, handouts, scratch, network } = confinement;
  const bind =
    (option: string) =>
    (path: string): Mount => [option, path, path];

  // The folder, the user's home or a toolchain may itself be under /tmp. What surrounds it stays, read-only.
  const tops = [root, folder, real(homedir()) ?? '', ...searched].flatMap(
    (path) => /^\/tmp\/[^/]+/.exec(path)?.[0] ?? [],
  );
  const resolver = network ? [real('/etc/resolv.conf') ?? ''].filter(isReplaced) : [];
  const restored = [...new Set([...tops, ...resolver, '/run/current-system'])].filter(
    (path) => path !== root && existsSync(path),
  );
  const isVisible = (path: string) => !isReplaced(path) || [root, ...restored].some((top) => isInside(top, path));

  const stores = hidden.filter(isVisible);
  const storeFolders = stores.filter((path) => statSync(path).isDirectory());
  const isHidden = (path: string) => stores.some((store) => isInside(store, path));
  const sockets = hostSockets().filter((path) => isVisible(path) && (!isHidden(path) || isInside(root, path)));
  const blanked = [...stores.filter((path) => !storeFolders.includes(path)), ...sockets];

  const mounts: Mount[] = [
    ['--ro-bind', '/', '/'],
    ['--dev', '/dev'],
    ['--proc', '/proc'],
    ['--tmpfs', '/run'],
    ['--bind', scratch.cache, SCRATCH.cache],
    ['--bind', scratch.temporary, SCRATCH.temporary],
    ...restored.map(bind('--ro-bind')),
    ...[root, ...pinnedDirectories(confinement)].map(bind('--bind')),
    ...[...readOnly, ...handouts].map(bind('--ro-bind')),
    ...storeFolders.map((path): Mount => ['--perms', '0555', '--tmpfs', path]),
    ...blanked.map((path): Mount => ['--ro-bind', emptyFile(scratch.cache), path]),
  ];
  // A mount covers all earlier ones below it, so outer paths go first. Among equals the order above holds.
  const depth = (mount: Mount) => (mount.at(-1) ?? '').split('/').filter(Boolean).length;
  return mounts.sort((a, b) => depth(a) - depth(b));
}

const isReplaced = (path: string) => REPLACED.some((folder) => isInside(folder, path));

function real(path: string): string | undefined {
  return existsSync(path) ? realpathSync.native(path) : undefined;
}

/** A read-only mount does not stop a connection to a socket, so each one that the kernel lists is covered. */
function hostSockets(): string[] {
  const listed = readFileSync('/proc/net/unix', 'utf8').match(/(?<=\d )\/.*$/gm) ?? [];
  const named = [process.env.SSH_AUTH_SOCK, process.env.DOCKER_HOST?.replace('unix://', '')];
  const paths = [...new Set([...listed, ...named])].flatMap((path) => (path && real(path)) || []);
  return [...new Set(paths)].filter((path) => statSync(path, { throwIfNoEntry: false })?.isSocket());
}

/** Tools read an empty configuration file calmly, and some crash on one that they cannot open. */
function emptyFile(beside: string): string {
  const path = join(dirname(beside), 'empty');
  if (!existsSync(path)) writeFileSync(path, '');
  return path;
}
