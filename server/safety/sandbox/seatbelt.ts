import { existsSync } from 'node:fs';
import { isInside } from '../../paths.ts';
import { type Confinement, pinnedDirectories, type Sandbox } from './confinement.ts';

const PROGRAM = '/usr/bin/sandbox-exec';

const services = (...names: string[]) => names.map((name) => `(global-name "com.apple.${name}")`).join(' ');

/** What ordinary programs need in order to start. The keychain, Apple Events and Launch Services are left out. */
const BASE = [
  '(version 1)',
  '(deny default)',
  '(allow process-exec process-fork sysctl-read ipc-posix-sem ipc-posix-shm user-preference-read)',
  '(allow signal process-info* (target same-sandbox))',
  '(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))',
  `(allow mach-lookup ${services('system.opendirectoryd.libinfo', 'system.opendirectoryd.membership', 'bsd.dirhelper')})`,
  `(allow mach-lookup ${services('system.logger', 'logd', 'system.notification_center', 'PowerManagement.control')})`,
  '(allow system-socket (socket-domain AF_UNIX))',
  '(allow file-read*)',
  '(allow file-write-data file-ioctl (regex #"^/dev/(null|zero|stdout|stderr|dtracehelper|fd/[0-9]+)$"))',
];

const NETWORK = [
  '(allow network-bind network-inbound (local ip "*:*"))',
  '(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))',
  '(allow system-socket (require-all (socket-domain AF_SYSTEM) (socket-protocol 2)))',
  `(allow mach-lookup ${services('trustd.agent', 'networkd', 'ocspd')})`,
  `(allow mach-lookup ${services('SystemConfiguration.DNSConfiguration', 'SystemConfiguration.configd')})`,
];

/** macOS has no private loopback, and allowing the host's would open every local server. So there is none at all. */
export const seatbelt: Sandbox = {
  name: 'Seatbelt',
  remedy: 'It comes with macOS, but cannot start inside another sandbox. Start Rookery from a plain terminal.',
  program: () => (existsSync(PROGRAM) ? PROGRAM : undefined),
  scratchInside: ({ scratch }) => scratch,
  wrap({ program, args, env }, confinement) {
    const { profile, paths } = profileOf(confinement);
    const definitions = paths.map((path, index) => `-DP${index}=${path}`);
    return { args: ['-p', profile, ...definitions, '--', program, ...args], env };
  },
};

/** The last rule that matches wins. Paths are parameters, so that no file name is ever read as part of the profile. */
function profileOf(confinement: Confinement) {
  const { root, readOnly, hidden, handouts, scratch, network } = confinement;
  const paths: string[] = [];
  const rule = (head: string, filter: string, targets: string[]) =>
    targets.map((path) => `(${head} ${filter.replace('PATH', `(param "P${paths.push(path) - 1}")`)})`);
  const below = (head: string, targets: string[]) => rule(head, '(subpath PATH)', targets);
  const close = (targets: string[]) => below('deny file-read* file-write*', targets);
  const rules = [
    ...BASE,
    ...close(hidden.filter((path) => !isInside(root, path))),
    ...below('allow file-read* file-write*', [root]),
    ...close(hidden.filter((path) => isInside(root, path))),
    ...below('allow file-read* file-write*', [scratch.temporary, scratch.cache]),
    ...below('allow file-read*', handouts),
    '(allow file-read-metadata (vnode-type DIRECTORY))',
    ...below('deny file-write*', readOnly),
    ...rule('deny file-write-unlink', '(literal PATH)', [root, ...pinnedDirectories(confinement)]),
    ...rule('allow network-bind', '(local unix-socket (subpath PATH))', [scratch.temporary]),
    ...rule('allow network-outbound', '(remote unix-socket (subpath PATH))', [scratch.temporary]),
    ...(network ? NETWORK : []),
  ];
  return { profile: rules.join('\n'), paths };
}
